//===- FunctionImporter.cpp - A function's instructions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;
using Kind = ptx::Operand::Kind;

FunctionImporter::FunctionImporter(ModuleImporter &Symbols,
                                   const ptx::Function &Source, Function &F)
    : Symbols(Symbols), Source(Source), F(F), B(F.getContext()),
      Registers(F, B) {
  CarryFlag = Registers.add(1);
  FirstSlot.reserve(Source.Registers.size());
  for (const ptx::Register &R : Source.Registers) {
    unsigned Bits =
        exactType(F.getContext(), R.ElementType)->getPrimitiveSizeInBits();
    FirstSlot.push_back(Registers.add(Bits));
    for (unsigned I = 1; I < R.VectorWidth; ++I)
      Registers.add(Bits);
  }
  findBranchTargets();
}

void FunctionImporter::importBody(Locations Wanted) {
  Line = Source.Line;
  LocatesAll = Wanted == Locations::All;
  // The entry block holds the stack slots and nothing that reads them.
  BasicBlock *Entry = addBlock();
  BasicBlock *Start = addBlock();
  BranchInst::Create(Start, Entry);
  B.SetInsertPoint(Start);
  Unlocated = Source.Loc;
  locate();
  Registers.beginRun();

  receiveParameters();
  importRange(0, Source.Instructions.size());
  if (B.GetInsertBlock())
    importReturn(Source.Loc);
  Registers.storeLiveValues();
  if (!Registers.promote())
    Symbols.refuse(
        Source.Loc,
        "where this function's branches join, its registers have more than " +
            Twine(limits::PhiOperands) +
            " values to choose from, which is the limit");
  MergeBlockIntoPredecessor(Start);
}

void FunctionImporter::locate() {
  if (!Unlocated.isValid())
    return;
  Line.advanceTo(std::exchange(Unlocated, {}));
  // No two statements share a place, so looking for an equal node is wasted.
  B.SetCurrentDebugLocation(DILocation::getDistinct(
      F.getContext(), Line.Number, Line.column(), F.getSubprogram()));
}

void FunctionImporter::importRange(unsigned Begin, unsigned End) {
  RangeBegin = Begin;
  RangeEnd = End;
  BasicBlock *Following = B.GetInsertBlock()->getNextNode();
  for (unsigned Position = Begin;; ++Position) {
    if (BasicBlock *Target = BlockAt[Position]) {
      if (B.GetInsertBlock())
        B.CreateBr(Target);
      Target->insertInto(&F, Following);
      B.SetInsertPoint(Target);
      Registers.beginRun();
    }
    if (Position == End)
      return;
    // No block means that nothing leads here.
    if (B.GetInsertBlock())
      import(Source.Instructions[Position]);
  }
}

void FunctionImporter::omit(SMLoc Loc, const Twine &What,
                            const Twine &Feature) {
  std::string Missing = Feature.str();
  if (is_contained(Refused, Missing))
    return;
  Symbols.omit(Loc,
               What + " is valid PTX, but " + Missing + " are not supported");
  Refused.push_back(std::move(Missing));
}

bool FunctionImporter::checkSupported(const ptx::Instruction &I) {
  StringRef Feature;
  if (I.Op.support() == ptx::Support::Refused)
    Feature = I.Op.missingFeature();
  else if (Source.Parent->MapsF64ToF32 &&
           is_contained(I.Op.types(), ptx::Type::F64))
    Feature = "f64 instructions under 'map_f64_to_f32'";
  else
    return true;
  omit(I.Loc, "'" + I.Op.str() + "'", Feature);
  return false;
}

/// Whether a message may name \p I, even if it makes no call.
static bool mayBeNamed(const ptx::Instruction &I) {
  Opcode Code = I.Op.opcode();
  return Code == Opcode::Cvta ||
         !(Code == Opcode::Mov || Code == Opcode::Bra || I.Op.isPure());
}

void FunctionImporter::import(const ptx::Instruction &I) {
  if (I.Op.support() == ptx::Support::Hint) {
    // A cache policy is only ever read by other hints.
    for (const ptx::Operand &O : I.Operands)
      if (O.IsDestination)
        write(O, Constant::getNullValue(typeOf(O)));
    return;
  }
  if (!checkSupported(I))
    return;
  if (Line.Start) {
    Unlocated = I.Loc;
    if (LocatesAll || mayBeNamed(I))
      locate();
    else
      B.SetCurrentDebugLocation({});
  }
  if (I.Op.opcode() == Opcode::Bra)
    return importBranch(I);
  if (!I.Guard)
    return importUnguarded(I);

  Value *Guard = read(*I.Guard, B.getInt1Ty());
  Registers.beginGuarded();
  if (I.Op.isPure() || I.Op.opcode() == Opcode::Mov) {
    importUnguarded(I);
    return Registers.endGuarded([&](Value *New, Value *Old) {
      return B.CreateSelect(Guard, New, reinterpret(B, Old, New->getType()));
    });
  }

  BasicBlock *Taken = addBlock();
  BasicBlock *After = addBlock();
  After->moveAfter(Taken);
  BranchInst *Skip = B.CreateCondBr(Guard, Taken, After);
  B.SetInsertPoint(Taken);
  importUnguarded(I);
  BasicBlock *Done = B.GetInsertBlock();
  if (Done)
    B.CreateBr(After);
  B.SetInsertPoint(After);
  Registers.endGuarded([&](Value *New, Value *Old) -> Value * {
    if (!Done)
      return Old;
    IRBuilder<> BeforeSkip(Skip);
    PHINode *Joined = B.CreatePHI(New->getType(), 2);
    Joined->addIncoming(reinterpret(BeforeSkip, Old, New->getType()),
                        Skip->getParent());
    Joined->addIncoming(New, Done);
    return Joined;
  });
}

/// Targets below sm_20 flush f32 subnormals without being asked.
static ptx::Operation withImpliedFlush(const ptx::Operation &Op) {
  if (!is_contained(Op.types(), ptx::Type::F32))
    return Op;
  ptx::Mnemonic Flushing = ptx::Mnemonic::of(Op);
  Flushing.Written.push_back(ptx::Mod::Ftz);
  SmallVector<ptx::Operation, 2> Variants = Flushing.variants();
  return Op.variant() < Variants.size() ? Variants[Op.variant()] : Op;
}

static bool isSink(const ptx::Operand &O) {
  return O.OperandKind == Kind::Sink;
}

static bool hasGaps(const ptx::Instruction &Store) {
  return any_of(Store.Operands[1].Elements, isSink);
}

void FunctionImporter::importStoreWithGaps(const ptx::Instruction &I) {
  ptx::Mnemonic Scalar = ptx::Mnemonic::of(I.Op);
  // The hints for L2 go too, since they need the vector or another operand.
  erase_if(Scalar.Written, [](ptx::Word W) {
    return W == Mod::V4 || W == Mod::V8 || W.spelling().starts_with("L2::");
  });
  Value *Start = pointerTo(I.Operands[0], /*IsKernelParameter=*/false);
  uint64_t Size = bitsOf(I.Op.type()) / 8;
  for (auto [Index, Element] : enumerate(I.Operands[1].Elements))
    if (!isSink(Element))
      emitPTX(B, Scalar,
              {B.CreatePtrAdd(Start, B.getInt64(Index * Size)), read(Element)});
}

void FunctionImporter::importUnguarded(const ptx::Instruction &I) {
  switch (I.Op.opcode()) {
  case Opcode::Mov:
    return importMov(I);
  case Opcode::Cvta:
    return importCvta(I);
  case Opcode::Call:
    return importCall(I);
  case Opcode::Ret:
    return importReturn(I.Loc);
  case Opcode::Exit:
    return importExit();
  case Opcode::Brx:
    return importIndexedBranch(I);
  case Opcode::Trap:
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::trap, {});
    B.CreateUnreachable();
    return B.ClearInsertionPoint();
  case Opcode::Alloca:
  case Opcode::Stacksave:
  case Opcode::Stackrestore:
    return importStack(I);
  case Opcode::Addc:
  case Opcode::Subc:
  case Opcode::Madc:
    return importWithCarry(I);
  default:
    if (I.Op.has(Mod::Cc))
      return importWithCarry(I);
    if (I.Op.space() == ptx::Space::Param && importParameterAccess(I))
      return;
    if (I.Op.opcode() == Opcode::St && hasGaps(I))
      return importStoreWithGaps(I);
    return importByTable(I, Source.Parent->Target < 20 ? withImpliedFlush(I.Op)
                                                       : I.Op);
  }
}

static bool isResult(const ptx::Operation &Op, const ptx::Operand &O) {
  // An arrival at another block's mbarrier must keep its `_`.
  return O.IsDestination &&
         !(O.OperandKind == Kind::Sink && Op.opcode() == Opcode::Mbarrier);
}

void FunctionImporter::importByTable(const ptx::Instruction &I,
                                     const ptx::Operation &Op) {
  SmallVector<Value *, 8> Args;
  Expansion Results(0);
  for (const ptx::Operand &O : I.Operands)
    if (isResult(Op, O))
      Results.Wanted += countValues(O);
    else if (O.OperandKind == Kind::Address && !O.IsTuple &&
             Op.opcode() == Opcode::Tcgen05 && O.ValueType == ptx::Type::U32)
      Args.push_back(tensorAddress(O));
    else if (O.OperandKind == Kind::Address && !O.IsTuple)
      Args.push_back(pointerTo(O, Source.IsKernel || Op.has(Mod::ParamEntry)));
    else if (!O.IsDestination)
      readAll(O, Args);
  if (accumulates(Op))
    readAll(I.Operands.front(), Args);

  if (!expand(B, Op, Args, Results)) {
    locate();
    for (Value *&V : Args)
      if (V->getType()->isIntegerTy(8))
        V = B.CreateZExt(V, B.getInt16Ty());
    Results.append(createPTXCall(B, Op, Args, Results.Wanted, I.Operands));
  }

  Arguments Unwritten = Results;
  for (const ptx::Operand &O : I.Operands)
    if (isResult(Op, O))
      writeAll(O, Unwritten);
}
