//===- Check.cpp - Refuse what the Khronos translator would not take ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On an error the translator ends the process, and some of what it accepts
// comes out invalid. So this pass lists what is known to be written right, and
// refuses everything else at its place in the source.
//
// It also keeps a module to what devices compile right, which is what OpenCL C
// gives them every day: no generic pointer, no private pointer whose bits are
// seen, and no aggregate in a signature. A linkable module needs all three.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptx2spv;

// An instruction has at most 65,535 words.
static constexpr uint64_t MaxOperands = 65531;
static constexpr uint64_t MaxNameLength = 65535;
// SPIR-V's universal limits.
static constexpr uint64_t MaxCases = 16383, MaxMembers = 16383;

static bool isNativeIntrinsic(Intrinsic::ID ID) {
  static constexpr Intrinsic::ID Native[] = {
      Intrinsic::fma,       Intrinsic::abs,      Intrinsic::smin,
      Intrinsic::smax,      Intrinsic::umin,     Intrinsic::umax,
      Intrinsic::ctlz,      Intrinsic::cttz,     Intrinsic::ctpop,
      Intrinsic::fabs,      Intrinsic::copysign, Intrinsic::minnum,
      Intrinsic::maxnum,    Intrinsic::sqrt,     Intrinsic::floor,
      Intrinsic::ceil,      Intrinsic::trunc,    Intrinsic::rint,
      Intrinsic::nearbyint, Intrinsic::round,    Intrinsic::roundeven,
      Intrinsic::sin,       Intrinsic::cos,      Intrinsic::pow,
      Intrinsic::exp,       Intrinsic::exp2,     Intrinsic::log,
      Intrinsic::log2,      Intrinsic::log10,    Intrinsic::memcpy,
      Intrinsic::memset};
  return is_contained(Native, ID);
}

static bool isNativeOpcode(Instruction &I) {
  if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I)) {
    unsigned From = Cast->getSrcAddressSpace(),
             To = Cast->getDestAddressSpace();
    return (From == spirv::Generic && To != spirv::Constant) ||
           (To == spirv::Generic && From != spirv::Constant);
  }
  if (auto *Slot = dyn_cast<AllocaInst>(&I))
    return !Slot->isArrayAllocation() &&
           Slot->getAddressSpace() == spirv::Private;
  if (auto *Switch = dyn_cast<SwitchInst>(&I))
    return Switch->getNumCases() <= MaxCases;
  if (isa<PHINode>(I))
    return I.getNumOperands() <= MaxOperands / 2;
  if (isa<SelectInst>(I))
    return !I.getType()->isAggregateType();
  // LLVM's own atomics would lose their scope.
  if (isa<LoadInst, StoreInst>(I))
    return !I.isAtomic();
  return isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst, CallInst,
             BranchInst, ReturnInst, UnreachableInst, UnaryOperator,
             ExtractValueInst, InsertValueInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst>(I);
}

static bool isPrivate(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == spirv::Private;
}

static bool seesPrivatePointer(const Instruction &I) {
  if (isa<IntToPtrInst, LoadInst>(I))
    return isPrivate(&I);
  return isa<PtrToIntInst, ICmpInst, StoreInst>(I) &&
         isPrivate(I.getOperand(0));
}

/// A short way to pass most instructions. Pointers among the operands are
/// judged where they are defined.
static bool isPlainlyNative(Instruction &I) {
  if (!isCommon(I) || isa<AddrSpaceCastInst, PHINode>(I) ||
      (I.getType()->isPointerTy() &&
       I.getType()->getPointerAddressSpace() >= spirv::Generic))
    return false;
  return all_of(I.operand_values(), [](Value *V) {
    return !isa<Constant>(V) || isa<ConstantInt, ConstantFP>(V);
  });
}

/// Whether the translator would take a function of this name for a built-in.
static bool isTranslatorBuiltin(StringRef Name) {
  return Name == "printf" || Name.starts_with("spcv.") ||
         (Name.starts_with("__") &&
          Regex("^__(spirv_|enqueue_kernel|get_kernel_|translate_sampler|"
                "to_(global|local|private)$|.*_pipe)")
              .match(Name));
}

/// Whether a device would: it declares OpenCL C's functions beside the kernels,
/// as in `_Z4sqrtf`.
static bool isDeviceBuiltin(StringRef Name) {
  size_t Length = 0;
  if (!Name.consume_front("_Z") || Name.consumeInteger(10, Length) ||
      Name.substr(Length).find_first_not_of("vchstijlmfd") != StringRef::npos)
    return false;
  Name = Name.take_front(Length);
  LibFunc Known;
  return TargetLibraryInfoImpl(Triple()).getLibFunc(Name, Known) ||
         Regex("^(get|work_group|sub_group|convert|native)_|^(barrier|"
               "mem_fence|clz|ctz|popcount|mul_hi|rsqrt|fma|isnan)$")
             .match(Name);
}

namespace {
class Checker {
public:
  explicit Checker(const LoweringOptions &Options) : Options(Options) {}

  void check(GlobalVariable &Variable);
  void check(Function &F);

private:
  bool isNative(Type *Ty);
  std::string problemWith(Type *Ty);
  std::string problemWith(Constant &C);
  std::string problemWith(CallInst &Call);
  std::string problemWithOperands(Instruction &I);

  const LoweringOptions &Options;
  DenseSet<Type *> GoodTypes;
  DenseSet<Constant *> GoodConstants;
};
} // namespace

bool Checker::isNative(Type *Ty) {
  switch (Ty->getTypeID()) {
  case Type::VoidTyID:
  case Type::LabelTyID:
  case Type::FloatTyID:
  case Type::DoubleTyID:
    return true;
  case Type::HalfTyID:
    return Options.Device.F16;
  case Type::IntegerTyID:
    return !isOddInteger(Ty);
  case Type::PointerTyID:
    return Ty->getPointerAddressSpace() < spirv::Generic ||
           (Ty->getPointerAddressSpace() == spirv::Generic && Options.Linkable);
  case Type::FixedVectorTyID:
    return !isOddVector(Ty) && isNative(Ty->getScalarType());
  case Type::StructTyID:
  case Type::ArrayTyID:
    if (GoodTypes.contains(Ty))
      return true;
    return Ty->isSized() && Ty->getNumContainedTypes() <= MaxMembers &&
           all_of(Ty->subtypes(), [&](Type *T) { return isNative(T); }) &&
           GoodTypes.insert(Ty).second;
  default:
    return false;
  }
}

/// Each of these returns nothing if all is well.
std::string Checker::problemWith(Type *Ty) {
  std::string Problem;
  if (!isNative(Ty))
    raw_string_ostream(Problem) << "the type '" << *Ty << "' is not supported";
  return Problem;
}

static std::string explainUndefined(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return formatv(
      "undefined {0} '{1}'; {2}",
      isa<Function>(Symbol) ? "function" : "variable", demangle(Name),
      Name.ltrim('_').starts_with("cuda")
          ? "CUDA's device runtime is not supported"
      : Name.starts_with("__nv_")
          ? "this function of libdevice is not supported"
          : "if another CUDA file defines it, build both with -rdc=true");
}

std::string Checker::problemWith(Constant &C) {
  if (isa<Function, BlockAddress>(C))
    return "the address of a function or label is not supported here";
  if (auto *Variable = dyn_cast<GlobalVariable>(&C))
    return Variable->isDeclaration() && !Options.Linkable
               ? explainUndefined(*Variable)
               : "";
  if (auto *Data = dyn_cast<ConstantDataSequential>(&C);
      (Data ? Data->getNumElements() : C.getNumOperands()) > MaxOperands)
    return "a constant has too many elements";
  if (isa<ConstantData>(C) || GoodConstants.contains(&C))
    return problemWith(C.getType());
  std::string Problem = problemWith(C.getType());
  if (auto *Expression = dyn_cast<ConstantExpr>(&C)) {
    std::unique_ptr<Instruction, ValueDeleter> I(
        Expression->getAsInstruction());
    if (isNativeOpcode(*I))
      Problem = problemWithOperands(*I);
    else
      Problem = "this constant expression is not supported";
  } else if (!isa<ConstantAggregate>(C)) {
    Problem = "this kind of constant is not supported";
  } else {
    for (Value *Member : C.operand_values())
      if (Problem.empty())
        Problem = isa<ConstantData, ConstantAggregate>(Member)
                      ? problemWith(*cast<Constant>(Member))
                      : "an address inside a constant is not supported";
  }
  if (Problem.empty())
    GoodConstants.insert(&C);
  return Problem;
}

std::string Checker::problemWith(CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return "a call through a pointer, or of a function of another type, is "
           "not supported here";
  if (isKernel(*Callee))
    return ("the kernel '" + Callee->getName() + "' cannot be called").str();
  if (Call.hasOperandBundles() || Call.arg_size() > MaxOperands)
    return "this kind of call is not supported";
  if (Callee->isIntrinsic() || !spirv::builtinName(*Callee).empty())
    return "";
  if (Callee->isDeclaration() && !Options.Linkable)
    return explainUndefined(*Callee);
  return Callee->isVarArg() ? "variadic functions are not supported" : "";
}

std::string Checker::problemWithOperands(Instruction &I) {
  if (!isNative(I.getType()))
    return problemWith(I.getType());
  auto *Call = dyn_cast<CallInst>(&I);
  for (Value *Operand : Call ? Call->args() : I.operands())
    if (isa<Constant>(Operand) && !(isa<ConstantInt, ConstantFP>(Operand) &&
                                    isNative(Operand->getType())))
      if (std::string Problem = problemWith(*cast<Constant>(Operand));
          !Problem.empty())
        return Problem;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return problemWith(GEP->getSourceElementType());
  if (auto *Slot = dyn_cast<AllocaInst>(&I))
    return problemWith(Slot->getAllocatedType());
  return Call ? problemWith(*Call) : std::string();
}

void Checker::check(GlobalVariable &Variable) {
  std::string Problem = problemWith(Variable.getValueType());
  unsigned Space = Variable.getAddressSpace();
  if (Space == spirv::Private || Space >= spirv::Generic)
    Problem = "its address space is not supported";
  else if (Variable.getName().size() > MaxNameLength)
    Problem = "its name is too long";
  else if (Variable.getName().starts_with("llvm.") ||
           Variable.getName().starts_with("__spirv_"))
    Problem = "its name is reserved";
  else if (Problem.empty() && Variable.hasInitializer())
    Problem = isa<ConstantData, ConstantAggregate>(Variable.getInitializer())
                  ? problemWith(*Variable.getInitializer())
                  : "an address inside a constant is not supported";
  if (!Problem.empty())
    refuse(Variable, Problem);
}

void Checker::check(Function &F) {
  if (F.isIntrinsic())
    return;
  if (F.getName().size() > MaxNameLength)
    return refuse(F, "the name is too long");
  if (!F.isDeclaration() && (F.isVarArg() || F.arg_size() > MaxOperands))
    return refuse(F, "variadic functions are not supported");
  if (isKernel(F) && !F.getReturnType()->isVoidTy())
    return refuse(F, "a kernel cannot return a value");
  bool KeepsName = isKernel(F) || (Options.Linkable && !F.hasLocalLinkage() &&
                                   spirv::builtinName(F).empty());
  if (KeepsName && (!F.hasName() || isTranslatorBuiltin(F.getName()) ||
                    isDeviceBuiltin(F.getName())))
    return refuse(F, Twine(isKernel(F) ? "a kernel" : "a linkable function") +
                         " cannot be named '" + F.getName() +
                         "', which OpenCL reserves");
  for (Argument &Parameter : F.args())
    for (Type *Ty : {Parameter.getType(), Parameter.getParamByValType()})
      if (Ty && !isNative(Ty))
        return refuse(F, problemWith(Ty));
  if (!isNative(F.getReturnType()))
    return refuse(F, problemWith(F.getReturnType()));
  if (!Options.Linkable && !F.isDeclaration() &&
      any_of(F.getFunctionType()->subtypes(),
             [](Type *Ty) { return Ty->isAggregateType(); }))
    return refuse(F, "an aggregate parameter or result is not supported here");

  // One message for each kind of fault is enough.
  StringSet<> Reported;
  SmallPtrSet<Value *, 4> ReportedCallees;
  for (Instruction &I : instructions(F)) {
    if (!Options.Linkable && seesPrivatePointer(I) &&
        Reported.insert("private").second)
      refuse(I, "a private address cannot be used as a number here");
    if (isPlainlyNative(I))
      continue;
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!isNativeOpcode(I)) {
      if (Reported.insert(I.getOpcodeName()).second)
        refuseUntranslated(I);
    } else if (Call && (Call->isInlineAsm() ||
                        (Callee && Callee->isIntrinsic() &&
                         !isNativeIntrinsic(Callee->getIntrinsicID())))) {
      if (ReportedCallees.insert(Call->getCalledOperand()).second)
        refuseUntranslated(I);
    } else if (std::string Problem = problemWithOperands(I);
               !Problem.empty() && Reported.insert(Problem).second) {
      refuse(I, Problem);
    }
  }
}

bool CheckPass::lower(Module &M, ModuleAnalysisManager &) {
  Checker Native(Options);
  for (GlobalVariable &Variable : M.globals())
    Native.check(Variable);
  for (Function &F : M)
    Native.check(F);
  for (const CallComponent &Component : calleesFirst(M))
    if (Component.IsRecursive)
      refuse(*Component.Functions.front(), "recursion is not supported here");
  refuseIfIncomplete(M);
  return false;
}
