//===- Raise.cpp - Instructions as NVVM intrinsics ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The reverse of the NVVMIntrinsics pass, for IR that other tools will read.
//
//===----------------------------------------------------------------------===//

#include "IntrinsicTable.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Intrinsics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Candidate {
  Intrinsic::ID ID;
  SmallVector<Type *, 2> Overloads;
  FunctionType *Signature;
  Equivalent Instruction;
};
} // namespace

/// The mnemonic without the words that only spell out a default.
static std::string keyOf(const ptx::Operation &Op) {
  using ptx::Opcode;
  std::string Mnemonic = Op.str();
  SmallVector<StringRef> Words;
  for (StringRef Word : split(Mnemonic, '.')) {
    bool IsDefault =
        Op.opcode() == Opcode::Atom
            ? Word == "relaxed" || Word == "gpu"
            : Word == "cta" &&
                  is_contained({Opcode::Bar, Opcode::Barrier, Opcode::Mbarrier},
                               Op.opcode());
    if (!IsDefault)
      Words.push_back(Word == "shared::cta" ? "shared" : Word);
  }
  return join(Words, ".");
}

/// The types at which an intrinsic of the table may be overloaded.
static SmallVector<SmallVector<Type *, 2>> overloadsOf(Intrinsic::ID ID,
                                                       LLVMContext &Context) {
  if (!Intrinsic::isOverloaded(ID))
    return {{}};
  auto Pointer = [&](unsigned Space) {
    return PointerType::get(Context, Space);
  };
  StringRef Name = Intrinsic::getBaseName(ID);
  if (Name.contains(".gen.f."))
    return {{Type::getFloatTy(Context), Pointer(nvvm::Generic)},
            {Type::getDoubleTy(Context), Pointer(nvvm::Generic)}};
  if (Name.contains(".gen.i."))
    return {{Type::getInt32Ty(Context), Pointer(nvvm::Generic)},
            {Type::getInt64Ty(Context), Pointer(nvvm::Generic)}};
  if (Name.contains(".fabs") || Name.contains(".ex2.")) {
    Type *Half = Type::getHalfTy(Context), *Brain = Type::getBFloatTy(Context);
    return {{Type::getFloatTy(Context)},
            {Type::getDoubleTy(Context)},
            {Half},
            {Brain},
            {FixedVectorType::get(Half, 2)},
            {FixedVectorType::get(Brain, 2)}};
  }
  if (Name.contains(".flo.") || Name.contains(".fsh"))
    return {{Type::getInt32Ty(Context)}, {Type::getInt64Ty(Context)}};
  if (Name.contains(".atomic.load.") || Name.contains(".wmma.") ||
      Name.contains("matrix."))
    return {{Pointer(nvvm::Generic)},
            {Pointer(nvvm::Global)},
            {Pointer(nvvm::Shared)}};
  return {};
}

static StringMap<SmallVector<Candidate, 1>> invertTable(LLVMContext &Context) {
  StringMap<SmallVector<Candidate, 1>> Candidates;
  for (Intrinsic::ID ID : seq<Intrinsic::ID>(1, Intrinsic::num_intrinsics)) {
    if (!Intrinsic::getBaseName(ID).starts_with("llvm.nvvm."))
      continue;
    for (const auto &Overloads : overloadsOf(ID, Context)) {
      FunctionType *Signature = Intrinsic::getType(Context, ID, Overloads);
      auto Known = equivalentsOf(Intrinsic::getBaseName(ID), Signature);
      if (!Known)
        continue;
      for (const Equivalent &Instruction : *Known)
        if (Instruction.CanRaise)
          Candidates[keyOf(Instruction.Op)].push_back(
              {ID, Overloads, Signature, Instruction});
    }
  }
  // A literal makes an intrinsic more specific.
  for (auto &Entry : Candidates)
    stable_sort(Entry.second, [](const Candidate &L, const Candidate &R) {
      return L.Signature->getNumParams() < R.Signature->getNumParams();
    });
  return Candidates;
}

static bool fits(const PTXCall &Call, const Candidate &C) {
  if (C.Instruction.Operands.size() != Call.Call->arg_size() ||
      C.Instruction.Results.size() < resultTypes(Call.Call->getType()).size())
    return false;
  for (auto [Operand, V] : zip(C.Instruction.Operands, Call.Call->args())) {
    auto *Literal = dyn_cast<ConstantInt>(V);
    if (Operand.IsLiteral
            ? !Literal || Literal->getValue() != Operand.Number
            : V->getType() !=
                      carriedType(Operand.typeIn(C.Signature), Operand.As) ||
                  (!Literal &&
                   is_contained(make_first_range(C.Instruction.Literals),
                                Operand.Number)))
      return false;
  }
  return true;
}

static void raise(const PTXCall &Call, const Candidate &C) {
  IRBuilder<> B(Call.Call);
  SmallVector<Value *> Arguments;
  for (Type *Ty : C.Signature->params())
    Arguments.push_back(Constant::getNullValue(Ty));
  for (auto [Position, Value] : C.Instruction.Choices)
    Arguments[Position] =
        ConstantInt::get(C.Signature->getParamType(Position), Value);
  for (auto [Operand, V] : zip(C.Instruction.Operands, Call.Call->args())) {
    if (Operand.IsLiteral)
      continue;
    Value *&Argument = Arguments[Operand.Number];
    Value *Carried = carry(B, V, Operand.typeIn(C.Signature));
    Argument = Operand.Element
                   ? B.CreateInsertElement(Argument, Carried, *Operand.Element)
                   : Carried;
  }
  Value *Raised = B.CreateIntrinsic(C.ID, C.Overloads, Arguments);

  SmallVector<Value *> Results;
  for (auto [Index, Ty] : enumerate(resultTypes(Call.Call->getType())))
    Results.push_back(carry(B,
                            Raised->getType()->isStructTy()
                                ? B.CreateExtractValue(Raised, Index)
                                : Raised,
                            Ty));
  Call.replaceWith(Results);
}

void ptx2spv::raiseToIntrinsics(Module &M) {
  StringMap<SmallVector<Candidate, 1>> Candidates = invertTable(M.getContext());
  marks::UpstreamScopes.clear(M);
  for (Function &F : M) {
    exportScopes(F);
    for (const PTXCall &Call : findPTXCalls(F)) {
      ArrayRef<Candidate> Named = Candidates[keyOf(Call.Op)];
      const auto *Found =
          find_if(Named, [&](const Candidate &C) { return fits(Call, C); });
      if (Found != Named.end())
        raise(Call, *Found);
    }
  }
}
