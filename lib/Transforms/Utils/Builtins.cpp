//===- Builtins.cpp - Calls to SPIR-V built-ins ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Prefix = "__spirv_";

static void mangleType(raw_ostream &OS, Type *Ty, Type *Pointee) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    OS << "Dv" << Vector->getNumElements() << '_';
    Ty = Vector->getElementType();
  }
  if (Ty->isPointerTy()) {
    OS << 'P';
    if (unsigned Space = Ty->getPointerAddressSpace()) {
      std::string Qualifier = "AS" + std::to_string(Space);
      OS << 'U' << Qualifier.size() << Qualifier;
    }
    return mangleType(OS, Pointee, Type::getInt8Ty(Ty->getContext()));
  }
  OS << (Ty->isHalfTy()        ? "Dh"
         : Ty->isFloatTy()     ? "f"
         : Ty->isDoubleTy()    ? "d"
         : Ty->isIntegerTy(1)  ? "b"
         : Ty->isIntegerTy(16) ? "s"
         : Ty->isIntegerTy(32) ? "i"
         : Ty->isIntegerTy(64) ? "l"
                               : "c");
}

static void addAttributes(Function &F, StringRef Name) {
  F.setCallingConv(CallingConv::SPIR_FUNC);
  F.setDoesNotThrow();
  if (Name.contains("Barrier") || Name.starts_with("Group") ||
      Name.starts_with("Subgroup")) {
    F.setConvergent();
    return;
  }
  F.setWillReturn();
  if (!F.getReturnType()->isVoidTy() &&
      none_of(F.getFunctionType()->params(),
              [](Type *Ty) { return Ty->isPointerTy(); }))
    F.setDoesNotAccessMemory();
}

static Function *declare(Module &M, StringRef Name, FunctionType *Ty,
                         Type *Pointee) {
  SmallString<32> Parameters;
  raw_svector_ostream OS(Parameters);
  for (Type *Parameter : Ty->params())
    mangleType(OS, Parameter, Pointee);
  OS << (Ty->isVarArg() ? "z" : Parameters.empty() ? "v" : "");

  // A name says nothing of the result, and keeps the address spaces that it was
  // made with. ABI tags, which the translator skips, tell such twins apart.
  std::string Stem =
      ("_Z" + Twine(Prefix.size() + Name.size()) + Prefix + Name).str();
  for (;; Stem += "B1x") {
    std::string Mangled = (Stem + Parameters).str();
    GlobalValue *Existing = M.getNamedValue(Mangled);
    if (!Existing) {
      Function *F = Function::Create(Ty, Function::ExternalLinkage, Mangled, M);
      addAttributes(*F, Name);
      return F;
    }
    auto *F = dyn_cast<Function>(Existing);
    if (F && F->isDeclaration() && F->getFunctionType() == Ty)
      return F;
  }
}

static CallInst *call(IRBuilderBase &B, const Twine &Name, FunctionType *Ty,
                      ArrayRef<Value *> Arguments, Type *Pointee) {
  Function *F =
      declare(*B.GetInsertBlock()->getModule(), Name.str(), Ty, Pointee);
  CallInst *Call = B.CreateCall(F, Arguments);
  Call->setCallingConv(F->getCallingConv());
  return Call;
}

CallInst *spirv::callBuiltin(IRBuilderBase &B, const Twine &Name, Type *Result,
                             ArrayRef<Value *> Arguments, Type *Pointee) {
  if (!Result)
    Result = B.getVoidTy();
  SmallVector<Type *> Parameters;
  Type *Accessed = Result;
  for (Value *Argument : Arguments) {
    Parameters.push_back(Argument->getType());
    if (Result->isVoidTy() && !Argument->getType()->isPointerTy())
      Accessed = Argument->getType();
  }
  return call(B, Name, FunctionType::get(Result, Parameters, false), Arguments,
              Pointee ? Pointee : Accessed);
}

CallInst *spirv::callOpenCL(IRBuilderBase &B, const Twine &Name,
                            ArrayRef<Value *> Arguments) {
  return callBuiltin(B, "ocl_" + Name, Arguments[0]->getType(), Arguments);
}

CallInst *spirv::callPrintf(IRBuilderBase &B, ArrayRef<Value *> Arguments) {
  auto *Ty = FunctionType::get(B.getInt32Ty(), Arguments[0]->getType(),
                               /*isVarArg=*/true);
  return call(B, "ocl_printf", Ty, Arguments, B.getInt8Ty());
}

Value *spirv::readBuiltin(IRBuilderBase &B, StringRef Name,
                          unsigned Dimension) {
  return callBuiltin(B, "BuiltIn" + Name, B.getInt64Ty(),
                     B.getInt32(Dimension));
}

Value *spirv::readBuiltin(IRBuilderBase &B, StringRef Name, Type *Ty) {
  return callBuiltin(B, "BuiltIn" + Name, Ty, {});
}

Value *spirv::createOpaqueZero(IRBuilderBase &B, Type *Ty) {
  return B.CreateZExt(B.CreateIsNull(readBuiltin(B, "NumWorkgroups", 0U)), Ty);
}

bool spirv::isBarrier(Instruction &I) {
  return calledBuiltin(I) == "ControlBarrier";
}

StringRef spirv::calledBuiltin(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? builtinName(*Callee) : "";
}

StringRef spirv::builtinName(const Function &F) {
  StringRef Name = F.getName();
  size_t Length = 0;
  if (!F.isDeclaration() || !Name.consume_front("_Z") ||
      Name.consumeInteger(10, Length))
    return {};
  Name = Name.take_front(Length);
  return Name.consume_front(Prefix) ? Name : StringRef();
}

void spirv::preventVectorization(Function &Kernel) {
  IRBuilder<> B(Kernel.getContext());
  auto *Hint = UndefValue::get(FixedVectorType::get(B.getInt32Ty(), 4));
  Metadata *Operands[] = {ConstantAsMetadata::get(Hint),
                          ConstantAsMetadata::get(B.getInt32(1))};
  Kernel.setMetadata("vec_type_hint", MDNode::get(B.getContext(), Operands));
}
