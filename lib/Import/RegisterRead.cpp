//===- RegisterRead.cpp - Special registers in the IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/RegisterRead.h"
#include "Expand.h"
#include "ptx2spv/IR/LLVMVersion.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Prefix = "llvm.nvvm.read.ptx.sreg.";
static constexpr StringLiteral Axes = "xyzw";

std::string RegisterRead::str() const {
  std::string Name = describe(Register).Name.str();
  if (describe(Register).VectorWidth > 1)
    Name += {'.', Axes[Component]};
  return Name;
}

bool RegisterRead::match(Value *V) const {
  return matchSpecialRegister(*V) == *this;
}

static std::optional<RegisterRead> parse(StringRef Text) {
  auto [Name, Axis] = Text.split('.');
  std::optional<SpecialRegister> R = ptx::parseSpecialRegister(Name);
  if (!R)
    return std::nullopt;
  if (describe(*R).VectorWidth == 1)
    return Axis.empty() ? std::optional(RegisterRead{*R}) : std::nullopt;
  if (Axis.size() != 1 || !Axes.contains(Axis))
    return std::nullopt;
  return RegisterRead{*R, RegisterRead::Axis(Axes.find(Axis))};
}

/// LLVM spells `%lanemask_eq` as `lanemask.eq`.
static SmallString<32> respell(StringRef Name, char From, char To) {
  SmallString<32> Result = Name;
  if (StringRef Family = Name.split(From).first;
      Family != Name &&
      is_contained({"cluster", "globaltimer", "lanemask"}, Family))
    Result[Family.size()] = To;
  return Result;
}

Value *ptx2spv::readSpecialRegister(IRBuilderBase &B, RegisterRead Read) {
  ptx::Type Held = describe(Read.Register).ElementType;
  Type *T = valueType(B.getContext(), Held);
  std::string Name = Read.str();
  if (Intrinsic::ID ID = findIntrinsic(Prefix + respell(Name, '_', '.'));
      ID && Intrinsic::getType(B.getContext(), ID)->getReturnType() == T)
    return B.CreateIntrinsic(T, ID, {});
  return createAsmCall(B, *ptx::Mnemonic{ptx::Opcode::Mov, {Held}}.match(), T,
                       {}, "$0, %" + Name, std::string{'=', constraintFor(T)});
}

std::optional<RegisterRead> ptx2spv::matchSpecialRegister(Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->arg_empty())
    return std::nullopt;
  if (Function *Callee = Call->getCalledFunction()) {
    StringRef Name = Callee->getName();
    return Name.consume_front(Prefix) ? parse(respell(Name, '.', '_'))
                                      : std::nullopt;
  }
  if (!PTXCall::is(V, ptx::Opcode::Mov))
    return std::nullopt;
  return parse(textOf(*Call).split('%').second);
}
