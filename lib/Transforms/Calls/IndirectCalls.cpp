//===- IndirectCalls.cpp - Function pointers as numbers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has no function pointers. The layout gives each function whose address
// is taken a number, and an indirect call goes to a switch:
//
//   %r = call i32 %p(i32 %x)   =>   %r = call i32 @dispatch(i64 %p, i32 %x)
//
//   dispatch: switch %p [16: call @f(%x), 32: call @g(%x)], else InvalidCall
//
// A call with `!callees` reaches only those. Calls with one signature and one
// list share their switch, which keeps the code linear.
//
// PTX passes bytes, not types: a `.b8[4]` parameter takes a `.b32` argument. So
// a function is a candidate if the sizes match, and values are reinterpreted.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {

/// The types that a call passes, or that a function takes.
struct Signature {
  FunctionType *Ty;
  AttributeList Attributes;

  /// The type of a parameter's contents, whether it is passed by value or by a
  /// pointer to a copy.
  Type *contents(unsigned Index) const {
    Type *Copied = Attributes.getParamByValType(Index);
    return Copied ? Copied : Ty->getParamType(Index);
  }
  bool isCopied(unsigned Index) const {
    return Attributes.getParamByValType(Index);
  }
};

/// A function whose address is taken, here or by another kernel.
struct Target {
  uint64_t Address;
  Function *F;
};

class Dispatchers {
public:
  Dispatchers(Module &M, ArrayRef<Target> Targets)
      : M(M), Layout(M.getDataLayout()), Targets(Targets) {
    for (auto [Address, F] : Targets)
      Addresses[F] = Address;
  }

  void redirect(CallInst &Call);

private:
  bool haveSameSize(Type *A, Type *B) const;
  bool fits(const Signature &Call, const Function &Callee) const;
  SmallVector<Target> targetsIn(const MDNode &Listed) const;
  Function *create(const Signature &Call, ArrayRef<Target> Candidates);
  Value *spill(IRBuilderBase &B, Value *V, Type *ReadAs) const;
  Value *reinterpret(IRBuilderBase &B, Value *V, Type *To) const;
  void forward(IRBuilderBase &B, const Signature &Call, Function &Callee) const;

  Module &M;
  const DataLayout &Layout;
  ArrayRef<Target> Targets;
  DenseMap<Function *, uint64_t> Addresses;
  DenseMap<std::tuple<FunctionType *, AttributeList, MDNode *>, Function *>
      Known;
};

} // namespace

bool Dispatchers::haveSameSize(Type *A, Type *B) const {
  return A->isSized() && B->isSized() &&
         Layout.getTypeStoreSize(A) == Layout.getTypeStoreSize(B);
}

bool Dispatchers::fits(const Signature &Call, const Function &Callee) const {
  // A vtable holds these where no call is valid.
  if (isKernel(Callee) || Callee.getName() == "__cxa_pure_virtual" ||
      Callee.getName() == "__cxa_deleted_virtual")
    return false;
  if (Callee.isVarArg() || Callee.arg_size() != Call.Ty->getNumParams())
    return false;
  Signature Taken{Callee.getFunctionType(), Callee.getAttributes()};
  Type *Result = Call.Ty->getReturnType();
  return (Result->isVoidTy() || haveSameSize(Result, Callee.getReturnType())) &&
         all_of(seq<unsigned>(Callee.arg_size()), [&](unsigned I) {
           return haveSameSize(Call.contents(I), Taken.contents(I));
         });
}

/// Returns the address of a copy of \p V.
Value *Dispatchers::spill(IRBuilderBase &B, Value *V, Type *ReadAs) const {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *Copy =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(V->getType());
  Copy->setAlignment(
      std::max(Copy->getAlign(), Layout.getABITypeAlign(ReadAs)));
  B.CreateStore(V, Copy);
  return Copy;
}

Value *Dispatchers::reinterpret(IRBuilderBase &B, Value *V, Type *To) const {
  if (CastInst::isBitOrNoopPointerCastable(V->getType(), To, Layout))
    return B.CreateBitOrPointerCast(V, To);
  return V->getType() == To ? V : B.CreateLoad(To, spill(B, V, To));
}

/// Calls \p Callee with the dispatcher's arguments, and returns its result.
void Dispatchers::forward(IRBuilderBase &B, const Signature &Call,
                          Function &Callee) const {
  Function &Dispatcher = *B.GetInsertBlock()->getParent();
  Signature Taken{Callee.getFunctionType(), Callee.getAttributes()};
  SmallVector<Value *> Arguments;
  for (unsigned I : seq<unsigned>(Callee.arg_size())) {
    Value *V = Dispatcher.getArg(I + 1);
    Type *Wanted = Taken.contents(I);
    if (Call.isCopied(I) && !Taken.isCopied(I))
      V = B.CreateAlignedLoad(Wanted, V, Align(1));
    else if (!Taken.isCopied(I))
      V = reinterpret(B, V, Wanted);
    else if (!Call.isCopied(I))
      V = spill(B, V, Wanted);
    Arguments.push_back(V);
  }
  CallInst *Result = B.CreateCall(&Callee, Arguments);
  Result->setCallingConv(Callee.getCallingConv());
  Result->setAttributes(
      Callee.getAttributes().removeFnAttributes(M.getContext()));
  if (Dispatcher.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(reinterpret(B, Result, Dispatcher.getReturnType()));
}

/// No pointer leads to a listed function whose address is not taken.
SmallVector<Target> Dispatchers::targetsIn(const MDNode &Listed) const {
  SmallVector<Target> Found;
  SmallPtrSet<Function *, 8> Seen;
  for (const MDOperand &O : Listed.operands()) {
    auto *F = mdconst::dyn_extract_or_null<Function>(O);
    if (Addresses.contains(F) && Seen.insert(F).second)
      Found.push_back({Addresses.at(F), F});
  }
  return Found;
}

Function *Dispatchers::create(const Signature &Call,
                              ArrayRef<Target> Candidates) {
  LLVMContext &Context = M.getContext();
  IRBuilder<> B(Context);
  SmallVector<Type *> Parameters{B.getInt64Ty()};
  append_range(Parameters, Call.Ty->params());
  Function *F = Function::Create(
      FunctionType::get(Call.Ty->getReturnType(), Parameters, false),
      GlobalValue::InternalLinkage, "__ptx2spv_dispatch", M);
  F->setConvergent();
  noteEmulation(*F, "indirect-calls");

  BasicBlock *Entry = BasicBlock::Create(Context, "entry", F);
  BasicBlock *Invalid = BasicBlock::Create(Context, "invalid", F);
  B.SetInsertPoint(Invalid);
  emitStop(B, Status::InvalidCall);
  B.CreateUnreachable();

  B.SetInsertPoint(Entry);
  SwitchInst *Switch = B.CreateSwitch(F->getArg(0), Invalid);
  for (auto [Address, Callee] : Candidates) {
    if (!fits(Call, *Callee))
      continue;
    B.SetInsertPoint(BasicBlock::Create(Context, "target", F));
    Switch->addCase(B.getInt64(Address), B.GetInsertBlock());
    forward(B, Call, *Callee);
  }
  return F;
}

void Dispatchers::redirect(CallInst &Call) {
  // Only `byval` tells two calls of one type apart. The callee makes the copy.
  Signature Passed{Call.getFunctionType(), {}};
  LLVMContext &Context = M.getContext();
  for (unsigned I : seq(Call.arg_size()))
    if (Type *Copied = Call.getParamByValType(I))
      Passed.Attributes = Passed.Attributes.addParamAttribute(
          Context, {I}, Attribute::getWithByValType(Context, Copied));

  MDNode *Listed = Call.getMetadata(LLVMContext::MD_callees);
  Function *&Dispatcher = Known[{Passed.Ty, Passed.Attributes, Listed}];
  if (!Dispatcher)
    Dispatcher =
        Listed ? create(Passed, targetsIn(*Listed)) : create(Passed, Targets);

  IRBuilder<> B(&Call);
  SmallVector<Value *> Arguments{
      B.CreatePtrToInt(Call.getCalledOperand(), B.getInt64Ty())};
  append_range(Arguments, Call.args());
  Call.replaceAllUsesWith(B.CreateCall(Dispatcher, Arguments));
  Call.eraseFromParent();
}

/// Whether \p U is anything but the callee of a call of the function's type.
static bool isAddress(Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  if (Call && Call->isCallee(&U))
    return !Call->getCalledFunction();
  return !isa<BlockAddress, GlobalValue>(U.getUser()) ||
         isa<GlobalVariable>(U.getUser());
}

static SmallVector<Target> findTargets(Module &M) {
  SmallVector<Target> Targets;
  for (Function &F : M) {
    F.removeDeadConstantUsers();
    if (std::optional<uint64_t> Address = marks::FunctionAddress.get(F)) {
      marks::FunctionAddress.clear(F);
      Targets.push_back({*Address, &F});
    } else if (any_of(F.uses(), isAddress)) {
      refuse(F, "the address of '" + F.getName() + "' cannot be taken here");
    }
  }
  sort(Targets, [](Target A, Target B) { return A.Address < B.Address; });
  return Targets;
}

static SmallVector<CallInst *> findIndirectCalls(const RareInstructions &All) {
  SmallVector<CallInst *> Calls;
  for (Instruction *I : All.all())
    if (auto *Call = dyn_cast<CallInst>(I))
      if (!Call->getCalledFunction() && !Call->isInlineAsm())
        Calls.push_back(Call);
  return Calls;
}

bool IndirectCallsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<CallInst *> Calls =
      findIndirectCalls(RareInstructions::of(M, AM));
  SmallVector<Target> Targets = findTargets(M);

  Dispatchers Switches(M, Targets);
  for (CallInst *Call : Calls) {
    if (Options.Linkable)
      refuseAndErase(*Call, "an indirect call needs the whole program, so it "
                            "cannot be in a linkable module");
    else if (Call->getFunctionType()->isVarArg())
      refuseAndErase(*Call,
                     "indirect calls of variadic functions are not supported");
    else
      Switches.redirect(*Call);
  }

  Type *Integer = Type::getInt64Ty(M.getContext());
  for (auto [Address, F] : Targets) {
    if (Options.Linkable && any_of(F->uses(), isAddress))
      refuseAndGoOn(*F, "a function's address needs the whole program, so it "
                        "cannot be taken in a linkable module");
    F->replaceUsesWithIf(ConstantExpr::getIntToPtr(
                             ConstantInt::get(Integer, Address), F->getType()),
                         isAddress);
    if (F->isDeclaration() && F->use_empty())
      F->eraseFromParent();
  }
  return !Calls.empty() || !Targets.empty();
}
