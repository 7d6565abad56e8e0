//===- Calls.cpp - Checking calls against their callees -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = Operand::Kind;

static std::string describeStorage(const Variable &V) {
  if (!V.Dimensions.empty())
    return formatv("an array of {0} bytes", V.Size);
  if (V.VectorWidth > 1)
    return formatv(".v{0}.{1}", unsigned(V.VectorWidth),
                   spelling(V.ElementType));
  return formatv(".{0}", spelling(V.ElementType));
}

/// The last parameter of a variadic function.
static bool isUnsized(const Variable &V) {
  return !V.Dimensions.empty() && V.Size == 0;
}

static bool canPass(Type T, unsigned Width, const Variable &Parameter) {
  if (!Parameter.Dimensions.empty())
    return false;
  return Width == Parameter.VectorWidth &&
         isCompatible(T, Parameter.ElementType);
}

bool OperandChecker::checkArgument(Operand &O, const Variable &Parameter,
                                   bool IsResult, StringRef Callee) {
  OperandShape S = {.ValueType = Parameter.ElementType,
                    .IsDestination = IsResult};
  if (!checkDecorations(O, S))
    return false;
  O.ValueType = S.ValueType;
  O.IsDestination = IsResult;

  std::string Found;
  const auto *V =
      O.OperandKind == Kind::Symbol ? dyn_cast<Variable>(O.Target) : nullptr;
  if (V && V->StateSpace == Space::Param && O.Value == 0) {
    O.AddressSpace = Space::Param;
    if (V->Dimensions.empty()
            ? canPass(V->ElementType, V->VectorWidth, Parameter)
            : !Parameter.Dimensions.empty() &&
                  (V->Size == Parameter.Size || isUnsized(Parameter)))
      return true;
    Found = nameOf(O) + " is " + describeStorage(*V);
  } else if (O.OperandKind == Kind::Register) {
    if (canPass(F.Registers[O.Index].ElementType, widthOf(O), Parameter))
      return true;
  } else if (IsResult ? O.OperandKind == Kind::Sink
                      : Parameter.Dimensions.empty() &&
                            Parameter.VectorWidth == 1 && checkScalar(O, S)) {
    return true;
  }
  return fail(O.Loc, formatv("{0}, but '{1}' {2} {3} here",
                             Found.empty() ? describe(O) : Found, Callee,
                             IsResult ? "returns" : "takes",
                             describeStorage(Parameter)));
}

bool OperandChecker::checkArguments(Instruction &I, const Function &Callee,
                                    StringRef Name) {
  for (bool IsResult : {true, false}) {
    Operand &List = I.Operands[IsResult ? 0 : 2];
    List.IsDestination = IsResult;
    ArrayRef<Variable *> Parameters =
        IsResult ? Callee.Results : Callee.Parameters;
    size_t Given = List.Elements.size(), Wanted = Parameters.size();
    if (Given != Wanted &&
        !(Given + 1 == Wanted && isUnsized(*Parameters.back())))
      return fail(I.Operands[1].Loc,
                  formatv("'{0}' {1} {2} {3}{4}, but this call has {5}", Name,
                          IsResult ? "returns" : "takes", Wanted,
                          IsResult ? "result" : "argument",
                          Wanted == 1 ? "" : "s", Given));
    for (auto [O, Parameter] : zip(List.Elements, Parameters))
      if (!checkArgument(O, *Parameter, IsResult, Name))
        return false;
  }
  return true;
}

bool OperandChecker::checkIndirectCall(Instruction &I) {
  Operand &Pointer = I.Operands[1];
  if (!checkAddressRegister(Pointer))
    return false;
  if (I.Operands.size() != 4)
    return fail(Pointer.Loc, "a call through a register needs a "
                             ".callprototype or a list of targets last");

  const Operand &Last = I.Operands[3];
  // The functions of a list have one signature, so the first speaks for all.
  const Symbol *First = nullptr;
  if (Last.OperandKind == Kind::Label) {
    const Label &L = F.Labels[Last.Index];
    if (L.LabelKind == Label::Kind::CallPrototype)
      return checkArguments(I, *L.Prototype, L.Name);
    if (L.LabelKind == Label::Kind::CallTargets && !L.Targets.empty())
      First = L.Targets.front().Target;
  } else if (Last.OperandKind == Kind::Symbol) {
    const auto *CallTable = dyn_cast<Variable>(Last.Target);
    if (CallTable && !CallTable->Relocations.empty())
      First = CallTable->Relocations.front().Target;
  }
  if (const auto *Callee = dyn_cast_if_present<Function>(First))
    return checkArguments(I, *Callee, Callee->Name);
  return expected(
      Last, "a .callprototype, a .calltargets list or an array of functions");
}

bool OperandChecker::checkCall(Instruction &I) {
  Operand &Target = I.Operands[1];
  if (Target.OperandKind == Kind::Register)
    return checkIndirectCall(I);
  const auto *Callee = Target.OperandKind == Kind::Symbol
                           ? dyn_cast<Function>(Target.Target)
                           : nullptr;
  if (!Callee || Callee->IsKernel || Target.Value != 0)
    return expected(Target, "a .func or a register");
  if (I.Operands.size() != 3)
    return fail(I.Operands[3].Loc,
                "a direct call takes nothing after its arguments");
  Target.ValueType = Type::U64;
  return checkArguments(I, *Callee, Callee->Name);
}

} // namespace ptx2spv::ptx
