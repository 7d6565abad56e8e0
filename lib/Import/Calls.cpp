//===- Calls.cpp - Calls, returns and the .param space --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `.param` variable is stack memory. One that holds a single value is always
// accessed whole, so that it is promoted unless its address is taken.
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"
#include "ptx2spv/Syntax/CallTargets.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace ptx2spv;
using Kind = ptx::Operand::Kind;

void FunctionImporter::receiveParameters() {
  for (auto [Argument, V] : zip(F.args(), Source.Parameters)) {
    if (V->StateSpace == ptx::Space::Reg) {
      for (unsigned I : seq<unsigned>(V->VectorWidth))
        Registers.write(FirstSlot[V->RegisterIndex] + I,
                        isAggregate(*V) ? B.CreateExtractValue(&Argument, I)
                                        : &Argument);
    } else if (isAggregate(*V)) {
      Storage[V] = &Argument;
    } else {
      auto *Memory = Registers.allocate(Argument.getType()->isPointerTy()
                                            ? B.getInt64Ty()
                                            : Argument.getType(),
                                        Align(V->Alignment));
      B.CreateAlignedStore(
          reinterpret(B, &Argument, Memory->getAllocatedType()), Memory,
          Memory->getAlign());
      Storage[V] = Memory;
    }
  }
}

bool FunctionImporter::importParameterAccess(const ptx::Instruction &I) {
  bool IsLoad = I.Op.opcode() == ptx::Opcode::Ld;
  if ((!IsLoad && I.Op.opcode() != ptx::Opcode::St) || I.Op.vectorWidth() > 1)
    return false;
  const ptx::Operand &Address = I.Operands[IsLoad];
  const ptx::Operand &Data = I.Operands[!IsLoad];
  if (Address.Elements.size() != 1 || !Address.Elements[0].Target)
    return false;
  const auto &V = cast<ptx::Variable>(*Address.Elements[0].Target);
  unsigned Bits = bitsOf(I.Op.type());
  if (isAggregate(V) || Address.Value >= V.Size ||
      8 * Address.Value + Bits > 8 * V.Size)
    return false;

  auto *Memory = cast<AllocaInst>(storageOf(V, Address.Loc));
  Type *Held = Memory->getAllocatedType();
  Type *Whole = B.getIntNTy(8 * V.Size);
  unsigned Shift = 8 * Address.Value;
  auto Load = [&] {
    return B.CreateAlignedLoad(Held, Memory, Memory->getAlign());
  };

  if (IsLoad) {
    Value *Part = Load();
    if (Shift)
      Part = B.CreateLShr(reinterpret(B, Part, Whole), Shift);
    write(Data, reinterpret(B, Part, typeOf(Data)));
    return true;
  }
  Value *Stored = reinterpret(B, read(Data), Whole);
  if (Bits < 8 * V.Size) {
    APInt Kept = ~APInt::getBitsSet(8 * V.Size, Shift, Shift + Bits);
    Value *Rest = B.CreateAnd(reinterpret(B, Load(), Whole), Kept);
    Stored = B.CreateOr(Rest, B.CreateShl(Stored, Shift));
  }
  B.CreateAlignedStore(reinterpret(B, Stored, Held), Memory,
                       Memory->getAlign());
  return true;
}

/// The variable that an argument or result names, if it is in `.param` space.
static const ptx::Variable *parameterVariable(const ptx::Operand &O) {
  const auto *V = dyn_cast_if_present<ptx::Variable>(O.Target);
  return V && V->StateSpace == ptx::Space::Param ? V : nullptr;
}

Value *FunctionImporter::passArgument(const ptx::Operand &O,
                                      const ptx::Variable &Formal) {
  Type *T = parameterType(F.getContext(), Formal);
  bool InMemory = Formal.StateSpace == ptx::Space::Param && isAggregate(Formal);
  if (const ptx::Variable *V = parameterVariable(O)) {
    Value *Memory = storageOf(*V, O.Loc);
    return InMemory ? Memory
                    : B.CreateAlignedLoad(T, Memory, Align(V->Alignment));
  }
  if (!isAggregate(Formal))
    return reinterpret(
        B, read(O, exactType(F.getContext(), Formal.ElementType)), T);

  unsigned Count = countValues(O);
  Type *Element =
      InMemory ? B.getIntNTy(8 * std::max<uint64_t>(Formal.Size / Count, 1))
               : T->getArrayElementType();
  Value *Whole = PoisonValue::get(ArrayType::get(Element, Count));
  for (unsigned I : seq(Count))
    Whole = B.CreateInsertValue(Whole,
                                O.OperandKind == Kind::Vector
                                    ? read(O.Elements[I], Element)
                                    : read(O, Element, I),
                                I);
  if (!InMemory)
    return Whole;
  Value *Memory = Registers.allocate(Whole->getType(), Align(Formal.Alignment));
  B.CreateAlignedStore(Whole, Memory, Align(Formal.Alignment));
  return Memory;
}

void FunctionImporter::takeResult(const ptx::Operand &O, Value *V) {
  if (const ptx::Variable *Variable = parameterVariable(O)) {
    B.CreateAlignedStore(V, storageOf(*Variable, O.Loc),
                         Align(Variable->Alignment));
    return;
  }
  if (!V->getType()->isArrayTy())
    return write(O, V);
  unsigned Count = countValues(O);
  if (Count != V->getType()->getArrayNumElements())
    return omit(O.Loc, "this result", "arrays returned into registers");
  for (unsigned I : seq(Count))
    if (O.OperandKind == Kind::Vector)
      write(O.Elements[I], B.CreateExtractValue(V, I));
    else
      write(O, B.CreateExtractValue(V, I), I);
}

void FunctionImporter::importCall(const ptx::Instruction &I) {
  ArrayRef<ptx::Operand> Results = I.Operands[0].Elements;
  ArrayRef<ptx::Operand> Actuals = I.Operands[2].Elements;
  const ptx::Function *Prototype = Source.prototypeOf(I);
  if (!Prototype || Prototype->IsKernel ||
      Results.size() != Prototype->Results.size() ||
      Actuals.size() > Prototype->Parameters.size())
    return Symbols.refuse(I.Loc, "this call does not match what it calls");

  FunctionType *Signature = signatureOf(F.getContext(), *Prototype);
  SmallVector<Value *> Args;
  for (auto [Actual, Formal] : zip(Actuals, Prototype->Parameters))
    Args.push_back(passArgument(Actual, *Formal));
  // A variadic function's array may be left out.
  for (Type *T : Signature->params().drop_front(Args.size()))
    Args.push_back(Constant::getNullValue(T));

  const ptx::Operand &Target = I.Operands[1];
  Value *Callee =
      Target.Target
          ? storageOf(*Target.Target, Target.Loc)
          : reinterpret(B, Registers.read(slotOf(Target, 0), B.getInt64Ty()),
                        B.getPtrTy());
  CallInst *Call = B.CreateCall(Signature, Callee, Args);
  Call->setAttributes(attributesOf(F.getContext(), *Prototype));
  SmallVector<Function *> Listed;
  for (const ptx::Function *Candidate : listedTargets(Source, I))
    Listed.push_back(cast<Function>(Symbols.get(*Candidate)));
  if (!Listed.empty())
    Call->setMetadata(LLVMContext::MD_callees,
                      MDBuilder(F.getContext()).createCallees(Listed));
  for (auto [Index, Result] : enumerate(Results))
    takeResult(Result,
               Results.size() == 1 ? Call : B.CreateExtractValue(Call, Index));
}

Value *FunctionImporter::readResult(const ptx::Variable &V) {
  Type *T = parameterType(F.getContext(), V);
  if (V.StateSpace == ptx::Space::Param)
    return B.CreateAlignedLoad(T, storageOf(V, V.Loc), Align(V.Alignment));
  ptx::Operand Register;
  Register.OperandKind = Kind::Register;
  Register.Index = V.RegisterIndex;
  return passArgument(Register, V);
}

void FunctionImporter::importReturn(SMLoc Loc) {
  if (!Line.Start && F.getCallingConv() != CallingConv::PTX_Kernel)
    return omit(Loc, "'ret'", "returns from a device function's inline PTX");

  SmallVector<Value *> Results;
  for (const ptx::Variable *V : Source.Results)
    Results.push_back(readResult(*V));
  if (Results.empty())
    B.CreateRetVoid();
  else if (Results.size() == 1)
    B.CreateRet(Results[0]);
  else
    B.CreateAggregateRet(Results.data(), Results.size());
  B.ClearInsertionPoint();
}
