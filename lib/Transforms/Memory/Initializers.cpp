//===- Initializers.cpp - Initialisers that survive the trip --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator and the devices get initialisers wrong if they hold
// addresses or more than 65,532 elements. So all but a few plain numbers become
// bytes, with a placeholder for each address:
//
//   @table = addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @x]
//
// becomes
//
//   @table = addrspace(1) global [8 x i8] c"..."
//
// and each kernel that can reach @table, in code or through other initialisers,
// starts by calling a function that puts the addresses in. Each variable has a
// flag of its own that says when this is done, so shards need not agree on
// more.
//
// Threads of the first launch race there, and an early one may already have
// stored something else in a slot. So each word is compare-exchanged, from its
// placeholder. Words are 32 bits wide, which needs no 64-bit atomics and also
// serves the slots of packed structs.
//
//===----------------------------------------------------------------------===//

#include "ByteImage.h"
#include "ContextImage.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Rewritten {
  GlobalVariable *Variable;
  ByteImage Image;
};
} // namespace

static bool isModuleVariable(const GlobalVariable &Variable) {
  return is_contained({nvvm::Global, nvvm::Const}, Variable.getAddressSpace());
}

static void removeUnusedVariables(Module &M) {
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    Variable.removeDeadConstantUsers();
    if (Variable.use_empty() && !marks::VariableIndex.get(Variable) &&
        !marks::Pinned.isOn(Variable) &&
        (Variable.isDeclaration() || Variable.isDiscardableIfUnused()))
      Variable.eraseFromParent();
  }
}

static void emitRelocations(IRBuilderBase &B, const Rewritten &R) {
  // For each word, the bits in which it differs from its placeholder.
  MapVector<uint64_t, Value *> Differences;
  for (auto [Offset, Address, Size, FirstByte] : R.Image.slots()) {
    Value *Difference =
        B.CreateXor(B.CreateBitOrPointerCast(Address, B.getInt64Ty()),
                    ByteImage::Placeholder);
    if (Size != 8)
      Difference = B.CreateAnd(B.CreateLShr(Difference, 8 * FirstByte),
                               maskTrailingOnes<uint64_t>(8 * Size));
    for (uint64_t Word = alignDown(Offset, 4); Word < Offset + Size;
         Word += 4) {
      Value *Part = Difference;
      if (Word != Offset)
        Part = Word < Offset ? B.CreateShl(Part, 8 * (Offset - Word))
                             : B.CreateLShr(Part, 8 * (Word - Offset));
      Part = B.CreateTrunc(Part, B.getInt32Ty());
      Value *&Known = Differences[Word];
      Known = Known ? B.CreateOr(Known, Part) : Part;
    }
  }
  for (auto [Word, Difference] : Differences) {
    Value *Initial = B.getInt32(R.Image.wordAt(Word));
    Value *Pointer = B.CreatePtrAdd(R.Variable, B.getInt64(Word));
    B.CreateAtomicCmpXchg(Pointer, Initial, B.CreateXor(Difference, Initial),
                          Align(4), AtomicOrdering::AcquireRelease,
                          AtomicOrdering::Acquire,
                          syncScope(B.getContext(), Scope::Device));
  }
}

/// A function that does what \p Emit emits, unless it is known to have finished
/// that before. It and its flag are named after \p Owner.
static Function *defineOnce(GlobalObject &Owner,
                            function_ref<void(IRBuilderBase &)> Emit) {
  Module &M = *Owner.getParent();
  LLVMContext &Context = M.getContext();
  InstructionBuilder B(Context);
  SyncScope::ID Device = syncScope(Context, Scope::Device);
  Value *Flag = createVariable(M, "__ptx2spv_relocated." + Owner.getName(),
                               B.getInt32Ty(), nvvm::Global, Align(4));
  Function *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                 Function::InternalLinkage,
                                 "__ptx2spv_relocate." + Owner.getName(), M);
  BasicBlock *Entry = BasicBlock::Create(Context, "", F);
  BasicBlock *Relocate = BasicBlock::Create(Context, "", F);
  BasicBlock *Done = BasicBlock::Create(Context, "", F);

  B.SetInsertPoint(Entry);
  LoadInst *IsDone = B.CreateLoad(B.getInt32Ty(), Flag);
  IsDone->setAtomic(AtomicOrdering::Acquire, Device);
  B.CreateCondBr(B.CreateIsNotNull(IsDone), Done, Relocate);

  B.SetInsertPoint(Relocate);
  Emit(B);
  B.CreateStore(B.getInt32(1), Flag)
      ->setAtomic(AtomicOrdering::Release, Device);
  B.CreateBr(Done);

  B.SetInsertPoint(Done);
  B.CreateRetVoid();
  return F;
}

static void relocate(Module &M, ArrayRef<Rewritten> Variables, bool Linkable) {
  DenseMap<Constant *, const Rewritten *> WithSlots;
  for (const Rewritten &R : Variables) {
    if (R.Image.slots().empty())
      continue;
    if (Linkable && !R.Variable->hasLocalLinkage())
      refuse(*R.Variable, "a linkable module cannot export a variable whose "
                          "initialiser holds an address");
    WithSlots[R.Variable] = &R;
  }
  if (WithSlots.empty())
    return;

  References Graph(M);
  MapVector<Function *, SmallVector<const Rewritten *>> Reached;
  for (Function &F : M) {
    if (!isKernel(F) && !isExported(F, Linkable))
      continue;
    SetVector<Constant *> Found;
    Found.insert(&F);
    Graph.addReached(Found);
    for (Constant *C : Found)
      if (const Rewritten *R = WithSlots.lookup(C))
        Reached[&F].push_back(R);
  }

  DenseMap<const Rewritten *, Function *> Relocators;
  for (auto &[F, Holders] : Reached) {
    SmallVector<Function *> Callees;
    for (const Rewritten *R : Holders) {
      Function *&Relocator = Relocators[R];
      if (!Relocator)
        Relocator = defineOnce(
            *R->Variable, [&](IRBuilderBase &B) { emitRelocations(B, *R); });
      Callees.push_back(Relocator);
    }
    // A thread tests one flag, however many variables its kernel reaches.
    Function *All = Callees.size() == 1 ? Callees.front()
                                        : defineOnce(*F, [&](IRBuilderBase &B) {
                                            for (Function *Callee : Callees)
                                              B.CreateCall(Callee);
                                          });
    IRBuilder<> B(&startOf(*F));
    B.CreateCall(All);
  }
}

static constexpr Align VectorAlignment = Align::Constant<16>();

/// Gives \p Variable an explicit alignment and an initialiser.
static void define(GlobalVariable *Variable, bool Linkable) {
  const DataLayout &DL = Variable->getDataLayout();
  Type *Ty = Variable->getValueType();
  if (Ty->isSized() && !Variable->getAlign())
    Variable->setAlignment(DL.getABITypeAlign(Ty));

  // Programs read arrays in vectors without asking for the alignment, which a
  // GPU happens to give them.
  if (Variable->hasInitializer() &&
      DL.getTypeAllocSize(Ty) >= VectorAlignment.value())
    Variable->setAlignment(std::max(*Variable->getAlign(), VectorAlignment));

  // Clang declares `threadIdx` and its like so, for their addresses alone.
  if (Variable->hasExternalWeakLinkage() && Ty->isSized()) {
    Variable->setInitializer(UndefValue::get(Ty));
    Variable->setLinkage(GlobalValue::InternalLinkage);
  }
  if (!Variable->hasInitializer()) {
    if (Linkable)
      return;
    refuseAndGoOn(*Variable, "it is used, but not defined");
    Variable->replaceAllUsesWith(Constant::getNullValue(Variable->getType()));
    Variable->eraseFromParent();
  } else if (isa<UndefValue>(Variable->getInitializer())) {
    Variable->setInitializer(Constant::getNullValue(Ty));
  }
}

static void replaceWithBytes(const Rewritten &R, const TargetEnv &Device) {
  GlobalVariable &Old = *R.Variable;
  bool HoldsAddresses = !R.Image.slots().empty();
  uint64_t Size = Old.getDataLayout().getTypeAllocSize(Old.getValueType());
  Constant *Bytes = R.Image.toConstant(
      Old.getContext(),
      HoldsAddresses ? alignTo(Size, 4) : std::max<uint64_t>(Size, 1), Device);
  GlobalVariable &New =
      replaceVariable(Old, Bytes->getType(), Old.getAddressSpace());
  New.setInitializer(Bytes);
  if (HoldsAddresses) {
    New.setConstant(false);
    New.setAlignment(std::max(*New.getAlign(), Align(4)));
  }
}

bool InitializersPass::lower(Module &M, ModuleAnalysisManager &) {
  if (M.global_empty() && Options.ABI == KernelABI::Plain)
    return false;
  removeUnusedVariables(M);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (isModuleVariable(Variable))
      define(&Variable, Options.Linkable);

  if (Options.ABI == KernelABI::Context) {
    if (Options.Linkable)
      refuse(M, "a linkable module cannot have a context, since that is laid "
                "out for the whole program");
    recordContextImage(M, Options);
    return true;
  }

  std::vector<Rewritten> Variables;
  for (GlobalVariable &Variable : M.globals()) {
    if (!isModuleVariable(Variable) || !Variable.hasInitializer())
      continue;
    Constant &Initializer = *Variable.getInitializer();
    if (isa<ConstantData>(Initializer) && isPlainData(Initializer.getType()) &&
        M.getDataLayout().getTypeAllocSize(Initializer.getType()) <=
            ByteImage::MaxNarrowBytes)
      continue;
    if (auto Image = ByteImage::of(Initializer, M.getDataLayout()))
      Variables.push_back({&Variable, std::move(*Image)});
    else
      refuse(Variable, "its initialiser holds something other than whole bytes "
                       "and addresses");
  }
  if (isRefused(M))
    return true;

  // Replacing a variable destroys the constants that name it, slots included.
  relocate(M, Variables, Options.Linkable);
  for (const Rewritten &R : Variables)
    replaceWithBytes(R, Options.Device);
  return true;
}
