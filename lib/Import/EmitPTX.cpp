//===- EmitPTX.cpp - Making PTX calls -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Syntax/AST.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace ptx2spv;
using Shape = ptx::OperandShape;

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

CallInst *ptx2spv::createAsmCall(IRBuilderBase &B, const ptx::Operation &Op,
                                 Type *Result, Arguments Args,
                                 StringRef Operands, StringRef Constraints) {
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Args, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  SmallString<128> Text({Op.str(), Operands.empty() ? "" : " ", Operands, ";"});
  InlineAsm *Asm = InlineAsm::get(Signature, Text, Constraints, !Op.isPure());
  // Building attributes takes longer than all the rest.
  auto *Twin = Asm->use_empty() ? nullptr : cast<CallBase>(Asm->user_back());
  CallInst *Call = B.CreateCall(Asm, Args);
  if (Twin && marks::PTXVariant.get(*Twin)) {
    assert(marks::PTXVariant.get(*Twin) == Op.variant() &&
           "two forms have the same text and constraints");
    Call->setAttributes(Twin->getAttributes());
    return Call;
  }
  marks::PTXVariant.set(*Call, Op.variant());
  Call->setDoesNotThrow();
  Call->addFnAttr(Op.isPure() ? Attribute::WillReturn : Attribute::Convergent);
  if (Op.isPure())
    Call->setDoesNotAccessMemory();
  return Call;
}

namespace {
/// Spells the operands of a call. Results are numbered before arguments.
struct OperandWriter {
  LLVMContext &Context;
  Arguments Args;
  unsigned NextArgument;
  SmallString<64> Text;
  SmallString<32> Outputs, Inputs;
  SmallVector<Type *> Results;

  void addValue(const Shape &S);
  void add(const Shape &S);
};
} // namespace

void OperandWriter::addValue(const Shape &S) {
  if (S.IsDestination) {
    Text += "$" + utostr(Results.size());
    Results.push_back(valueType(Context, S.ValueType));
    Outputs += std::string{'=', constraintFor(Results.back()), ','};
    return;
  }
  Text += "$" + utostr(NextArgument++);
  bool IsLiteral = S.ShapeKind == Shape::Kind::Constant;
  Inputs += IsLiteral ? 'n' : constraintFor(Args.front()->getType());
  Inputs += ',';
  Args = Args.drop_front();
}

void OperandWriter::add(const Shape &S) {
  using enum Shape::Kind;
  StringRef Brackets = S.ShapeKind == Vector                         ? "{}"
                       : is_contained({Address, Tuple}, S.ShapeKind) ? "[]"
                                                                     : "";
  Text += Brackets.take_front();
  ListSeparator Separator(S.ShapeKind == Pair ? "|" : ", ");
  for (size_t I : seq(S.Elements.empty() ? S.Length : S.Elements.size())) {
    Text += StringRef(Separator);
    S.Elements.empty() ? addValue(S) : add(S.Elements[I]);
  }
  Text += Brackets.take_back();
}

Values ptx2spv::createPTXCall(IRBuilderBase &B, const ptx::Operation &Op,
                              Arguments Args, unsigned ResultCount,
                              ArrayRef<ptx::Operand> Written) {
  OperandWriter Writer{B.getContext(), Args, ResultCount};
  ListSeparator Comma;
  for (auto [Index, S] : enumerate(Op.operands())) {
    Writer.Text += StringRef(Comma);
    if (S.IsDestination && !ResultCount) {
      Writer.Text += '_';
      continue;
    }
    if (S.MayBeNegative && !Written.empty() && Written[Index].Negated)
      Writer.Text += '-';
    Writer.add(S);
    if (S.Selects != Shape::Selector::None && !Written.empty() &&
        !Written[Index].Selector.empty())
      Writer.Text.append({".", Written[Index].Selector});
  }
  Type *Result = ResultCount > 1
                     ? StructType::get(B.getContext(), Writer.Results)
                 : ResultCount ? Writer.Results[0]
                               : B.getVoidTy();
  Writer.Outputs += Writer.Inputs;
  for (unsigned Tied : seq(accumulates(Op) ? ResultCount : 0))
    Writer.Outputs += utostr(Tied) + ',';
  CallInst *Call = createAsmCall(B, Op, Result, Args, Writer.Text,
                                 Writer.Outputs.str().rtrim(','));
  Values Parts;
  for (unsigned I : seq(ResultCount))
    Parts.push_back(ResultCount == 1 ? Call : B.CreateExtractValue(Call, I));
  return Parts;
}

/// The types of the results of \p Op, if it takes \p Sources.
static std::optional<SmallVector<ptx::Type>>
resultsFor(const ptx::Operation &Op, Arguments Sources) {
  SmallVector<ptx::Type> Results;
  SmallVector<bool> ArePredicates;
  forEachOperand(Op.operands(), [&](const Shape &S) {
    if (S.IsDestination)
      Results.append(S.Length, S.ValueType);
    else
      ArePredicates.append(S.Length, S.ValueType == ptx::Type::Pred);
  });
  if (accumulates(Op))
    ArePredicates.append(Results.size(), false);
  auto IsPredicate = [](Value *V) { return V->getType()->isIntegerTy(1); };
  if (!equal(ArePredicates, map_range(Sources, IsPredicate)))
    return std::nullopt;
  return Results;
}

/// Without a \p ResultCount, takes the first form that fits the sources.
static Values emitFitting(IRBuilderBase &B, const ptx::Mnemonic &Name,
                          Arguments Sources,
                          std::optional<unsigned> ResultCount) {
  for (const ptx::Operation &Op : Name.variants()) {
    std::optional<SmallVector<ptx::Type>> Types = resultsFor(Op, Sources);
    if (!Types || Types->size() != ResultCount.value_or(Types->size()))
      continue;
    Expansion Results(Types->size());
    if (!expand(B, Op, Sources, Results))
      return createPTXCall(B, Op, Sources, Types->size());
    for (auto [V, T] : zip(Results, *Types))
      V = reinterpret(B, V, valueType(B.getContext(), T), isSigned(T));
    return std::move(Results);
  }
  refuse(*B.GetInsertBlock()->getParent(),
         "PTX has no form of '" + spelling(Name.Code) + "' for this operation");
  const auto *Typed = find_if(Name.Written, [](auto W) { return W.isType(); });
  ptx::Type Guess =
      Typed == Name.Written.end() ? ptx::Type::B32 : Typed->type();
  return Values(ResultCount.value_or(1),
                PoisonValue::get(valueType(B.getContext(), Guess)));
}

Values ptx2spv::emitPTX(IRBuilderBase &B, const ptx::Mnemonic &Name,
                        Arguments Sources, unsigned ResultCount) {
  return emitFitting(B, Name, Sources, ResultCount);
}

Value *ptx2spv::emitPTX(IRBuilderBase &B, const ptx::Mnemonic &Name,
                        Arguments Sources) {
  Values Results = emitFitting(B, Name, Sources, std::nullopt);
  return Results.empty() ? nullptr : Results.front();
}
