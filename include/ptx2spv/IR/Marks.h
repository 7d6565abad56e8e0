//===- Marks.h - What passes tell each other --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each decision that outlives a pass is kept in the IR, as an attribute or as
// metadata. So a pass needs nothing but its module, which can be printed and
// read back between any two, and the reflection needs only the last module:
//
//   marks::SharedBytes.set(Kernel, 64);      "ptx2spv-shared-bytes"="64"
//   std::optional<uint64_t> Bytes = marks::SharedBytes.get(Kernel);
//
// As in LLVM, the names of attributes have hyphens and those of metadata dots.
// Passes trust their marks, because admitModule() drops any that input has,
// other than the launch bounds, UpstreamScopes and HoldsParameter.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_MARKS_H
#define PTX2SPV_IR_MARKS_H

#include "ptx2spv/Support/Dim3.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm {
class CallBase;
class Function;
class GlobalVariable;
class Instruction;
class Module;
} // namespace llvm

namespace ptx2spv {

/// A mark that a \p HolderT either has or lacks.
template <typename HolderT> struct Flag {
  llvm::StringLiteral Name;

  bool isOn(const HolderT &Holder) const;
  void set(HolderT &Holder) const;
  void clear(HolderT &Holder) const;
};

/// A mark with a value, which is a number, a StringRef or Dim3.
template <typename HolderT, typename T> struct Mark {
  llvm::StringLiteral Name;

  void clear(HolderT &Holder) const { Flag<HolderT>{Name}.clear(Holder); }
  std::optional<T> get(const HolderT &Holder) const;
  void set(HolderT &Holder, T Value) const;
};

namespace marks {
using llvm::CallBase;
using llvm::Function;
using llvm::GlobalVariable;
using llvm::Instruction;
using llvm::Module;

// From the front end: a kernel's launch bounds.
inline constexpr Mark<Function, Dim3> MaxThreads{"nvvm.maxntid"};
inline constexpr Mark<Function, Dim3> RequiredThreads{"nvvm.reqntid"};
inline constexpr Mark<Function, Dim3> ClusterSize{"nvvm.cluster_dim"};
inline constexpr Flag<Function> BlocksAreClusters{"nvvm.blocksareclusters"};
inline constexpr Mark<Function, uint64_t> MinBlocks{"nvvm.minctasm"};

// From admitModule().
/// Says that the scopes of atomics have been converted; see Scopes.h. Input may
/// have it, since that can only widen a scope.
inline constexpr Flag<Module> UpstreamScopes{"ptx2spv.upstream-scopes"};

// From Import.
/// Tells a PTX call from users' inline PTX, and holds Operation::variant().
inline constexpr Mark<CallBase, uint64_t> PTXVariant{"ptx-call"};
/// On the copy of a kernel's parameter, which `isspacep` tells from a local.
inline constexpr Flag<Instruction> HoldsParameter{"ptx2spv.param"};
/// On an access that is volatile only because of `.cg` or `.wt`. Those see and
/// show what other blocks write, but most code uses them only for speed.
inline constexpr Flag<Instruction> CacheHint{"ptx2spv.cache-hint"};

// From the ModuleLayout.
/// The index that the status will have. Every module that is laid out has it.
inline constexpr Mark<Module, uint64_t> StatusIndex{"ptx2spv.status-index"};
/// On a shard that leaves the kernel that copies variables to another.
inline constexpr Flag<Module> OmitsVariableKernel{
    "ptx2spv.omits-variable-kernel"};
/// Where the variables in the context end, and what they need it aligned to.
inline constexpr Mark<Module, uint64_t> ContextEnd{"ptx2spv.context-end"};
inline constexpr Mark<Module, uint64_t> ContextAlignment{
    "ptx2spv.context-alignment"};
/// Whether any kernel of the whole input may use the heap.
inline constexpr Flag<Module> HasHeap{"ptx2spv.has-heap"};
inline constexpr Mark<Module, uint64_t> ConstantBytes{"ptx2spv.constant-bytes"};
inline constexpr Mark<Module, llvm::StringRef> Target{"ptx2spv.target"};
/// On a variable in global or constant memory.
inline constexpr Mark<GlobalVariable, uint64_t> ContextOffset{"ptx2spv-offset"};
/// On a variable that the host can reach.
inline constexpr Mark<GlobalVariable, uint64_t> VariableIndex{"ptx2spv-index"};
inline constexpr Flag<GlobalVariable> Managed{"ptx2spv-managed"};
/// On a variable that code may reach without naming it, through an address that
/// another kernel made. It must stay, though nothing uses it yet.
inline constexpr Flag<GlobalVariable> Pinned{"ptx2spv-pinned"};
/// The number that stands for a function's address, until that is lowered.
inline constexpr Mark<Function, uint64_t> FunctionAddress{"ptx2spv-address"};

// Between passes.
inline constexpr Flag<Module> Refused{"ptx2spv.refused"};
/// Some kernel may set the status.
inline constexpr Flag<Module> CanFail{"ptx2spv.can-fail"};
inline constexpr Flag<Function> InDeviceLib{"ptx2spv-library"};
/// On the atomics of a compare-exchange loop that waits for nobody.
inline constexpr Flag<Instruction> Retry{"ptx2spv.retry"};
/// On a call that sets the status, and after which its thread exits.
inline constexpr Flag<Instruction> LastReport{"ptx2spv.last-report"};
/// On a shared variable that no other block of a cluster reaches.
inline constexpr Flag<GlobalVariable> StaysInBlock{"ptx2spv-stays-in-block"};
/// On a meeting, what the user wrote for it.
inline constexpr Mark<CallBase, llvm::StringRef> WrittenAs{"ptx2spv-origin"};

// For the reflection, whose fields docs/abi.md describes.
inline constexpr Flag<Function> VariableKernel{"ptx2spv-copy"};
inline constexpr Mark<GlobalVariable, uint64_t> VariableSize{"ptx2spv-size"};
inline constexpr Mark<Function, uint64_t> SharedBytes{"ptx2spv-shared-bytes"};
inline constexpr Mark<Function, uint64_t> DeclaredShared{
    "ptx2spv-declared-shared"};
inline constexpr Flag<Function> DynamicShared{"ptx2spv-dynamic-shared"};
inline constexpr Flag<Function> ReadsDynamicSize{"ptx2spv-reads-dynamic-size"};
inline constexpr Flag<Function> SharedInBuffer{"ptx2spv-shared-in-buffer"};
/// The bytes that each work-item has there.
inline constexpr Mark<Function, uint64_t> PrivateInBuffer{
    "ptx2spv-private-in-buffer"};
inline constexpr Flag<Function> StoredPointers{"ptx2spv-stored-pointers"};
inline constexpr Mark<Function, llvm::StringRef> WaitsFor{"ptx2spv-waits-for"};
/// On a kernel whose blocks wait for those with lower ids.
inline constexpr Flag<Function> LooksBack{"ptx2spv-looks-back"};
/// On a kernel whose blocks work together in clusters.
inline constexpr Flag<Function> NeedsRuntime{"ptx2spv-needs-runtime"};
inline constexpr Flag<Function> Resident{"ptx2spv-resident"};
/// A bit for each HiddenArgument that the kernel takes.
inline constexpr Mark<Function, uint64_t> HiddenArguments{"ptx2spv-hidden"};
/// What CheckInfo::str() gives.
inline constexpr Mark<Function, llvm::StringRef> Checks{"ptx2spv-checks"};
/// On a kernel whose work-items each run several threads.
inline constexpr Mark<Function, Dim3> WorkGroup{"ptx2spv-work-group"};
/// A reflection of the context and the variables, which have left the module.
inline constexpr Mark<Module, llvm::StringRef> Context{"ptx2spv.context"};
/// Use noteEmulation() and emulationsOf().
inline constexpr Mark<Function, llvm::StringRef> Emulated{"ptx2spv-emulated"};
inline constexpr Mark<Function, llvm::StringRef> Threads{"ptx2spv-threads"};
inline constexpr Mark<Function, llvm::StringRef> ThreadsReason{
    "ptx2spv-threads-reason"};
inline constexpr Flag<Module> IndependentSubGroups{
    "ptx2spv.independent-sub-groups"};
inline constexpr Mark<Module, llvm::StringRef> OnlyDriver{"ptx2spv.driver"};
inline constexpr Flag<Module> FastMath{"ptx2spv.fast-math"};
inline constexpr Flag<Module> SoftDenormals{"ptx2spv.soft-denormals"};
inline constexpr Flag<Module> RoundedDivideSqrt{"ptx2spv.rounded-divide-sqrt"};
} // namespace marks

/// Records, for the reflection of each kernel that runs \p F, that \p What is
/// emulated. A pass that moves code between functions moves these notes too.
void noteEmulation(llvm::Function &F, llvm::StringRef What);
llvm::SmallVector<llvm::StringRef> emulationsOf(const llvm::Function &F);

/// The symbols that we make start with this, and users' may not.
inline constexpr llvm::StringLiteral ReservedPrefix = "__ptx2spv_";

} // namespace ptx2spv

#endif // PTX2SPV_IR_MARKS_H
