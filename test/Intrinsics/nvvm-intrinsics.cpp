//===- nvvm-intrinsics.cpp - Call every NVVM intrinsic --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints a module with functions for each `llvm.nvvm.*` intrinsic whose name
// matches the first argument and not the second. A function calls it with its
// own parameters. There is one for each type that it is overloaded at, and for
// each setting of its flags.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptx2spv;

static SmallVector<SmallVector<Type *, 2>> overloadsOf(StringRef Name,
                                                       IRBuilderBase &B) {
  Type *Generic = B.getPtrTy(), *Global = B.getPtrTy(nvvm::Global);
  Type *Float = B.getFloatTy(), *Half = B.getHalfTy(), *Brain = B.getBFloatTy();
  auto Pair = [](Type *Ty) { return FixedVectorType::get(Ty, 2); };
  if (Name.contains("matrix") || Name.contains("wmma") ||
      Name.contains("atomic.load"))
    return {{B.getPtrTy(nvvm::Shared)}};
  if (Name.starts_with("tensormap."))
    return {{Global}, {B.getPtrTy(nvvm::Shared)}};
  if (Name == "fabs")
    return {{Float}, {B.getDoubleTy()}, {Half}, {Pair(Half)}, {Pair(Brain)}};
  if (Name == "fabs.ftz" || Name == "ex2.approx")
    return {{Float}, {Half}, {Pair(Half)}};
  if (Name == "ex2.approx.ftz")
    return {{Float}, {Brain}, {Pair(Brain)}};
  if (Name.starts_with("flo."))
    return {{B.getInt32Ty()}, {B.getInt64Ty()}};
  if (Name.starts_with("fsh"))
    return {{B.getInt32Ty()}};
  if (Name.starts_with("ptr.") || Name.starts_with("internal."))
    return {{Name.contains("gen.to") ? Global : Generic,
             Name.contains("gen.to") ? Generic : Global}};
  if (Name.ends_with(".p") || Name == "move.ptr")
    return {{Generic, Generic}};
  if (Name.contains(".gen.") || Name.starts_with("ld"))
    return {{Name.contains(".f") ? Float : B.getInt32Ty(), Generic}};
  return {{Generic}};
}

/// A value that the verifier and PTX both allow for a constant argument.
static unsigned literalFor(StringRef Name) {
  if (Regex("^(setmaxnreg|discard|applypriority|fence)").match(Name))
    return 128;
  return Name.starts_with("tcgen05.mma") ? 1 : 0;
}

/// Each bit of \p Flags is for one of the callee's constant `i1` arguments.
static void addCaller(Function &Callee, StringRef Name, unsigned Flags) {
  std::string Identifier = formatv("call_{0}_{1}", Callee.getName(), Flags);
  std::replace(Identifier.begin(), Identifier.end(), '.', '_');
  Function *F =
      Function::Create(Callee.getFunctionType(), Function::ExternalLinkage,
                       Identifier, Callee.getParent());
  IRBuilder<> B(BasicBlock::Create(F->getContext(), "", F));
  SmallVector<Value *> Arguments;
  for (Argument &A : F->args())
    if (!Callee.hasParamAttribute(A.getArgNo(), Attribute::ImmArg))
      Arguments.push_back(&A);
    else if (A.getType()->isIntegerTy(1))
      Arguments.push_back(B.getInt1(std::exchange(Flags, Flags >> 1) & 1));
    else
      Arguments.push_back(ConstantInt::get(A.getType(), literalFor(Name)));
  Value *Result = B.CreateCall(&Callee, Arguments);
  if (Result->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Result);
}

static void addCallers(Module &M, Intrinsic::ID ID, StringRef Name) {
  IRBuilder<> B(M.getContext());
  SmallVector<SmallVector<Type *, 2>> Overloads = {{}};
  if (Intrinsic::isOverloaded(ID))
    Overloads = overloadsOf(Name, B);
  for (ArrayRef<Type *> Types : Overloads) {
    Function &Callee = *declareIntrinsic(M, ID, Types);
    unsigned FlagCount = count_if(Callee.args(), [](Argument &A) {
      return A.getType()->isIntegerTy(1) && A.hasAttribute(Attribute::ImmArg);
    });
    for (unsigned Flags : seq(1U << FlagCount))
      addCaller(Callee, Name, Flags);
  }
}

int main(int Count, char **Arguments) {
  if (Count != 3)
    return 1;
  Regex Wanted(Arguments[1]), Unwanted(Arguments[2]);
  LLVMContext Context;
  Module M("", Context);
  setTriple(M, nvvm::Triple);
  for (Intrinsic::ID ID : seq<Intrinsic::ID>(1, Intrinsic::num_intrinsics))
    if (StringRef Name = Intrinsic::getBaseName(ID);
        Name.consume_front("llvm.nvvm.") && Wanted.match(Name) &&
        !Unwanted.match(Name))
      addCallers(M, ID, Name);
  outs() << M;
}
