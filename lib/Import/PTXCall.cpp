//===- PTXCall.cpp - A PTX instruction within LLVM IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/PTXCall.h"
#include "Expand.h"
#include "ptx2spv/Syntax/SpecialRegisters.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Tells our calls from users' inline PTX, which has not been checked.
static constexpr StringLiteral CanonicalAttr = "ptx-call";
static constexpr StringLiteral SpecialRegisterPrefix =
    "llvm.nvvm.read.ptx.sreg.";

Type *ptx2spv::valueType(LLVMContext &Context, ptx::Type T) {
  Type *Exact = exactType(Context, T);
  return Exact->isIntegerTy(8) ? Type::getInt16Ty(Context) : Exact;
}

static StringRef textOf(const CallInst &Call) {
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  return Text.rtrim(';');
}

static CallInst *asCanonicalCall(Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->isInlineAsm() && Call->hasFnAttr(CanonicalAttr)
             ? Call
             : nullptr;
}

static std::optional<ptx::Operation> operationOf(const CallInst &Call) {
  return ptx::Operation::parse(textOf(Call).split(' ').first);
}

std::optional<PTXCall> PTXCall::match(Value &V) {
  if (CallInst *Call = asCanonicalCall(V))
    if (std::optional<ptx::Operation> Op = operationOf(*Call))
      return PTXCall{Call, *Op};
  return std::nullopt;
}

bool PTXCall::is(Value &V, ptx::Opcode Code) {
  auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->isInlineAsm() ||
      !textOf(*Call).starts_with(spelling(Code)))
    return false;
  std::optional<PTXCall> Matched = match(V);
  return Matched && Matched->Op.opcode() == Code;
}

std::optional<PTXCall> PTXCallMatcher::matchAsm(CallInst &Call) {
  if (!asCanonicalCall(Call))
    return std::nullopt;
  auto [Entry, IsNew] = Known.try_emplace(Call.getCalledOperand());
  if (IsNew)
    Entry->second = operationOf(Call);
  if (!Entry->second)
    return std::nullopt;
  return PTXCall{&Call, *Entry->second};
}

unsigned PTXCall::resultCount() const {
  Type *T = Call->getType();
  return T->isStructTy() ? T->getStructNumElements() : !T->isVoidTy();
}

StringRef PTXCall::operandText() const {
  return textOf(*Call).split(' ').second;
}

void PTXCall::replaceWith(ArrayRef<Value *> Results) const {
  if (Call->getType()->isStructTy()) {
    for (User *U : make_early_inc_range(Call->users()))
      if (auto *Extract = dyn_cast<ExtractValueInst>(U)) {
        Extract->replaceAllUsesWith(Results[Extract->getIndices()[0]]);
        Extract->eraseFromParent();
      }
    if (!Call->use_empty()) {
      IRBuilder<> B(Call);
      Value *Whole = PoisonValue::get(Call->getType());
      for (unsigned I : seq(resultCount()))
        Whole = B.CreateInsertValue(Whole, Results[I], I);
      Call->replaceAllUsesWith(Whole);
    }
  } else if (!Call->use_empty()) {
    Call->replaceAllUsesWith(Results[0]);
  }
  Call->eraseFromParent();
}

SmallVector<PTXCall> ptx2spv::findPTXCalls(Function &F) {
  SmallVector<PTXCall> Calls;
  PTXCallMatcher Matcher;
  for (Instruction &I : instructions(F))
    if (auto Call = Matcher.match(I))
      Calls.push_back(*Call);
  return Calls;
}

char ptx2spv::constraintFor(Type *T) {
  if (T->isFloatingPointTy())
    return T->isFloatTy() ? 'f' : 'd';
  switch (T->getPrimitiveSizeInBits()) {
  case 1:
    return 'b';
  case 16:
    return 'h';
  case 32:
    return 'r';
  case 128:
    return 'q';
  default:
    return 'l';
  }
}

static AttributeList canonicalAttributes(LLVMContext &Context, bool IsPure) {
  AttrBuilder Attributes(Context);
  Attributes.addAttribute(CanonicalAttr).addAttribute(Attribute::NoUnwind);
  if (IsPure)
    Attributes.addMemoryAttr(MemoryEffects::none())
        .addAttribute(Attribute::WillReturn);
  else
    Attributes.addAttribute(Attribute::Convergent);
  return AttributeList::get(Context, AttributeList::FunctionIndex, Attributes);
}

Values ptx2spv::createPTXCall(IRBuilderBase &B, const ptx::Operation &Op,
                              ArrayRef<Type *> Results, Arguments Args,
                              StringRef Operands, StringRef Constraints) {
  Type *Result = B.getVoidTy();
  if (!Results.empty())
    Result = Results.size() == 1 ? Results[0]
                                 : StructType::get(B.getContext(), Results);
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Args, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);

  bool Pure = isPure(Op);
  SmallString<128> Text({Op.str(), Operands.empty() ? "" : " ", Operands, ";"});
  InlineAsm *Asm = InlineAsm::get(Signature, Text, Constraints, !Pure);
  // Building attributes takes longer than all the rest.
  CallInst *Twin =
      Asm->use_empty() ? nullptr : asCanonicalCall(*Asm->user_back());
  CallInst *Call = B.CreateCall(Asm, Args);
  Call->setAttributes(Twin ? Twin->getAttributes()
                           : canonicalAttributes(B.getContext(), Pure));

  Values Parts;
  for (unsigned I : seq(Results.size()))
    Parts.push_back(Results.size() == 1 ? Call : B.CreateExtractValue(Call, I));
  return Parts;
}

Values ptx2spv::emitPTX(IRBuilderBase &B, const ptx::Operation &Op,
                        ArrayRef<Type *> Results, Arguments Args,
                        StringRef Operands) {
  Expansion Expanded(Results.size());
  if (expand(B, Op, Args, Expanded)) {
    Values Parts;
    for (auto [V, T] : zip(Expanded, Results))
      Parts.push_back(reinterpret(B, V, T, isSigned(Op.type())));
    return Parts;
  }

  SmallVector<std::string> Names, Constraints;
  for (Type *T : Results) {
    Names.push_back("$" + utostr(Names.size()));
    Constraints.push_back({'=', constraintFor(T)});
  }
  for (Value *V : Args) {
    std::string Name = "$" + utostr(Names.size());
    Names.push_back(V->getType()->isPointerTy() ? "[" + Name + "]" : Name);
    Constraints.push_back({constraintFor(V->getType())});
  }
  return createPTXCall(B, Op, Results, Args,
                       Operands.empty() ? join(Names, ", ") : Operands,
                       join(Constraints, ","));
}

Value *ptx2spv::emitPTX(IRBuilderBase &B, const Twine &Mnemonic, Type *Result,
                        Arguments Args) {
  std::optional<ptx::Operation> Op = ptx::Operation::parse(Mnemonic.str());
  assert(Op && "the table has no such form");
  Values Results =
      emitPTX(B, *Op, Result ? ArrayRef(Result) : ArrayRef<Type *>(), Args);
  return Result ? Results[0] : nullptr;
}

/// LLVM spells `%lanemask_eq` as `lanemask.eq`.
static bool hasDottedFamily(StringRef Family) {
  return Family == "cluster" || Family == "lanemask";
}

Value *ptx2spv::readSpecialRegister(IRBuilderBase &B, StringRef Name) {
  ptx::Type Held =
      describe(*ptx::parseSpecialRegister(Name.split('.').first)).ElementType;
  Type *T = valueType(B.getContext(), Held);

  auto [Family, Member] = Name.split('_');
  std::string Dotted =
      (hasDottedFamily(Family) ? Family + "." + Member : Twine(Name)).str();
  if (Intrinsic::ID ID =
          Function::lookupIntrinsicID((SpecialRegisterPrefix + Dotted).str());
      ID && Intrinsic::getType(B.getContext(), ID)->getReturnType() == T)
    return B.CreateIntrinsic(ID, {}, {});

  std::string Mnemonic = ("mov." + spelling(Held)).str();
  return createPTXCall(B, *ptx::Operation::parse(Mnemonic), T, {},
                       ("$0, %" + Name).str(),
                       std::string{'=', constraintFor(T)})[0];
}

std::optional<std::string> ptx2spv::matchSpecialRegister(Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->arg_empty())
    return std::nullopt;

  if (Function *Callee = Call->getCalledFunction()) {
    StringRef Name = Callee->getName();
    if (!Name.consume_front(SpecialRegisterPrefix))
      return std::nullopt;
    auto [Family, Member] = Name.split('.');
    return (hasDottedFamily(Family) ? Family + "_" + Member : Twine(Name))
        .str();
  }

  if (!PTXCall::is(V, ptx::Opcode::Mov))
    return std::nullopt;
  return textOf(*Call).split('%').second.str();
}
