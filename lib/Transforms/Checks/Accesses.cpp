//===- Accesses.cpp - The memory that an instruction touches --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/MatrixShape.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "ptx2spv/Transforms/Utils/TensorCopies.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::checks;
using ptx::Mod;
using ptx::Opcode;

static constexpr StringLiteral Load = "load", Store = "store",
                               Atomic = "atomic operation",
                               AsyncRead = "asynchronous read",
                               AsyncWrite = "asynchronous write";
static constexpr uint64_t TensorMapBytes = 128;

/// LLVM IR may claim more alignment than the GPU's instructions then need.
static Align neededAlignment(Align Claimed, uint64_t Bytes) {
  constexpr uint64_t WidestAccess = 32;
  return std::min(
      Claimed, Align(bit_floor(std::clamp<uint64_t>(Bytes, 1, WidestAccess))));
}

/// Whether \p Address is rounded down to a word, as it is for an atomic update
/// of a byte. Which of the word's bytes the program means is then not known.
static bool isRoundedDown(Value *Address) {
  while (auto *Cast = dyn_cast<CastInst>(Address))
    Address = Cast->getOperand(0);
  Value *Exact;
  const APInt *Mask;
  if (match(Address, m_CombineOr(m_And(m_Value(), m_APInt(Mask)),
                                 m_Intrinsic<Intrinsic::ptrmask>(
                                     m_Value(), m_APInt(Mask)))))
    return ~*Mask == 3;
  return match(Address, m_Sub(m_Value(Exact),
                              m_And(m_Deferred(Exact), m_SpecificInt(3))));
}

Access checks::simpleAccess(Instruction &I) {
  uint64_t Bytes = I.getDataLayout().getTypeStoreSize(accessedType(I));
  bool IsPlain = isa<LoadInst, StoreInst>(I);
  Access A = {
      &I,
      isa<LoadInst>(I) ? Load
      : IsPlain        ? Store
                       : Atomic,
      addressOf(I),
      ConstantInt::get(Type::getInt64Ty(I.getContext()), Bytes),
      neededAlignment(IsPlain ? getLoadStoreAlignment(&I) : Align(16), Bytes),
      !isa<LoadInst>(I),
      I.isAtomic()                                  ? Strength::Atomic
      : I.isVolatile() && !marks::CacheHint.isOn(I) ? Strength::Volatile
                                                    : Strength::Plain};
  if (Bytes == 4 && !isa<StoreInst>(I) && isRoundedDown(A.Pointer)) {
    A.Bytes = ConstantInt::get(A.Bytes->getType(), 1);
    A.IsVague = true;
  }
  return A;
}

bool checks::isMeeting(Instruction &I) {
  std::optional<PTXCall> Call = PTXCall::match(I);
  return Call &&
         is_contained({Opcode::Bar, Opcode::Barrier, Opcode::Shfl, Opcode::Vote,
                       Opcode::Match, Opcode::Redux, Opcode::Activemask},
                      Call->Op.opcode());
}

bool checks::isCollective(const ptx::Operation &Op) {
  return is_contained({Opcode::Ldmatrix, Opcode::Stmatrix}, Op.opcode()) ||
         (Op.opcode() == Opcode::Wmma && !Op.has(Mod::Mma)) ||
         (Op.opcode() == Opcode::Tensormap && Op.has(Mod::CpFenceproxy)) ||
         (Op.opcode() == Opcode::Tcgen05 && Op.has(Mod::Alloc));
}

namespace {
class AccessFinder {
public:
  AccessFinder(IRBuilderBase &B, Instruction &I,
               function_ref<void(const Access &)> Visit)
      : B(B), I(I), Visit(Visit) {}

  void find(MemIntrinsic &Call);
  void find(const PTXCall &Call);

private:
  void findInScalar(const PTXCall &Call);
  void findInCopy(const PTXCall &Call);
  void findInTensorCopy(const PTXCall &Call);
  void findInRows(const PTXCall &Call);
  void findInMatrix(const PTXCall &Call);
  void findInFactors(const PTXCall &Call);
  void findInTensorMemoryCopy(const PTXCall &Call);
  void visitDescribed(StringRef Routine, Value *Descriptor, unsigned RowBytes,
                      unsigned Width, ArrayRef<Value *> Shape);

  Access make(StringRef Action, Value *Pointer, Value *Bytes,
              uint64_t Alignment) {
    return {&I,
            Action,
            Pointer,
            B.CreateZExt(Bytes, B.getInt64Ty()),
            Align(Alignment),
            Action != Load && Action != AsyncRead,
            Action == Atomic ? Strength::Atomic : Strength::Plain};
  }
  void visit(StringRef Action, Value *Pointer, Value *Bytes,
             uint64_t Alignment) {
    Visit(make(Action, Pointer, Bytes, Alignment));
  }
  /// \p Bytes in the first \p Lanes lanes, and 0 in the others.
  Value *inFirstLanes(unsigned Lanes, uint64_t Bytes) {
    return B.CreateSelect(B.CreateICmpULT(readSpecialRegister(B, sreg::LaneId),
                                          B.getInt32(Lanes)),
                          B.getInt64(Bytes), B.getInt64(0));
  }

  IRBuilderBase &B;
  Instruction &I;
  function_ref<void(const Access &)> Visit;
};
} // namespace

void AccessFinder::find(MemIntrinsic &Call) {
  auto *Known = dyn_cast<ConstantInt>(Call.getLength());
  auto Needed = [&](MaybeAlign Claimed) {
    return neededAlignment(Claimed.valueOrOne(),
                           Known ? Known->getZExtValue() : 1)
        .value();
  };
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call))
    visit(Load, Copy->getRawSource(), Call.getLength(),
          Needed(Copy->getSourceAlign()));
  visit(Store, Call.getRawDest(), Call.getLength(),
        Needed(Call.getDestAlign()));
}

void AccessFinder::findInScalar(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  if (Op.has(Mod::Bulk))
    return visit(Store, Call.operand(Role::Address), Call.operand(Role::Size),
                 8);
  uint64_t Bytes = bitsOf(Op.type()) / 8 * Op.vectorWidth();
  Access A = make(Op.opcode() == Opcode::Ld   ? Load
                  : Op.opcode() == Opcode::St ? Store
                                              : Atomic,
                  Call.operand(Role::Address), B.getInt64(Bytes), Bytes);
  if (Op.hasAny(Mod::Relaxed, Mod::Acquire, Mod::Release))
    A.Is = Strength::Atomic;
  Visit(A);
}

void AccessFinder::findInCopy(const PTXCall &Call) {
  Value *Size = Call.operand(Role::Size);
  bool IsBulk = Call.Op.has(Mod::Bulk);
  uint64_t Alignment = IsBulk ? 16 : cast<ConstantInt>(Size)->getZExtValue();
  Value *Taken = Size;
  if (Value *Read = Call.operand(Role::Read))
    Taken = B.CreateBinaryIntrinsic(Intrinsic::umin, Read, Size);
  if (Value *Ignore = Call.operand(Role::Ignore))
    Taken = B.CreateSelect(Ignore, B.getInt32(0), Size);
  Value *Left = Call.operand(Role::Left);
  if (Left)
    Taken =
        B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Size,
                                B.CreateAdd(Left, Call.operand(Role::Right)));
  Access From =
      make(AsyncRead, Call.operand(Role::Source), Taken, Left ? 1 : Alignment);
  if (Left)
    From.Pointer = B.CreatePtrAdd(From.Pointer, Left);
  Visit(From);
  visit(Call.Op.has(Mod::Reduce) ? Atomic : AsyncWrite,
        Call.operand(Role::Address), Size, Alignment);
}

void AccessFinder::findInTensorCopy(const PTXCall &Call) {
  Values Box = describeBox(B, Call);
  visit(Load, Box.front(), B.getInt64(TensorMapBytes), sizeof(uint64_t));
  Value *Reach = callDeviceLib(B, "check_tensor",
                               FixedVectorType::get(B.getInt64Ty(), 4), Box);
  auto Part = [&](uint64_t Index) {
    return B.CreateExtractElement(Reach, Index);
  };
  bool IsStore = Call.has(Role::Source);
  Value *InTensor = B.CreateIntToPtr(Part(0), B.getPtrTy(nvvm::Global));
  visit(IsStore ? AsyncWrite : AsyncRead, InTensor, Part(1), 1);
  visit(IsStore ? AsyncRead : AsyncWrite,
        Call.operand(IsStore ? Role::Source : Role::Address), Part(2), 16);
}

/// For each register, eight lanes name a row.
void AccessFinder::findInRows(const PTXCall &Call) {
  bool IsStore = Call.Op.opcode() == Opcode::Stmatrix;
  unsigned Rows = 8 * Call.span(IsStore ? Role::B : Role::D).Count;
  visit(IsStore ? Store : Load, Call.operand(Role::Address),
        inFirstLanes(Rows, 16), 16);
}

/// All lanes name the matrix, and each answers for one row or column.
void AccessFinder::findInMatrix(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  auto [M, N, K] = matrix::Shape::of(Op);
  unsigned Lines = Op.has(Mod::B) ? K : M, Length = Op.has(Mod::A) ? K : N;
  if (!Op.has(Mod::Row))
    std::swap(Lines, Length);
  unsigned Bits = bitsOf(Op.type());
  Value *Stride =
      Call.has(Role::Stride) ? Call.operand(Role::Stride) : B.getInt32(Length);
  Value *Index = B.CreateMul(
      B.CreateZExt(readSpecialRegister(B, sreg::LaneId), B.getInt64Ty()),
      B.CreateZExt(Stride, B.getInt64Ty()));
  Access A =
      make(Op.has(Mod::Store) ? Store : Load, Call.operand(Role::Address),
           inFirstLanes(Lines, Length * Bits / 8), std::max(Bits / 8, 4U));
  A.Pointer = B.CreatePtrAdd(
      A.Pointer, B.CreateLShr(B.CreateMul(Index, B.getInt64(Bits)), 3));
  Visit(A);
}

void AccessFinder::visitDescribed(StringRef Routine, Value *Descriptor,
                                  unsigned RowBytes, unsigned Width,
                                  ArrayRef<Value *> Shape) {
  Value *Origin = readSharedOrigin(B);
  Values Arguments{Descriptor, Origin, B.getInt32(RowBytes), B.getInt32(Width)};
  append_range(Arguments, Shape);
  Value *Extent = callDeviceLib(
      B, Routine, FixedVectorType::get(B.getInt32Ty(), 2), Arguments);
  Value *Start = B.CreateAdd(Origin, B.CreateExtractElement(Extent, 0UL));
  Value *Pointer = sharedPointer(B, Start);
  Access A = make(AsyncRead, Pointer, B.CreateExtractElement(Extent, 1), 1);
  A.IsVague = true;
  Visit(A);
}

/// The factors of `wgmma` or `tcgen05.mma` that are in shared memory.
void AccessFinder::findInFactors(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  for (Role Factor : {Role::A, Role::B}) {
    Value *Descriptor = Call.operands(Factor).front();
    if (!Descriptor->getType()->isIntegerTy(64))
      continue;
    bool IsA = Factor == Role::A;
    unsigned RowBytes = !IsA && Op.has(Mod::Sp) ? 64 : 32;
    if (Op.opcode() == Opcode::Tcgen05) {
      unsigned Width = Op.has(Mod::KindTf32)  ? 32
                       : Op.has(Mod::KindF16) ? 16
                                              : 8;
      visitDescribed("check_factor", Descriptor, RowBytes, Width,
                     {Call.operand(Role::Instruction), B.getInt1(IsA),
                      B.getInt32(Op.has(Mod::CtaGroup2) ? 2 : 1)});
      continue;
    }
    auto [M, N, K] = matrix::Shape::of(Op);
    Value *Transposed = Call.operand(IsA ? Role::TransposeA : Role::TransposeB);
    visitDescribed("check_matrix", Descriptor, RowBytes, bitsOf(Op.type(1)),
                   {B.getInt32(IsA ? M : N),
                    Transposed ? B.CreateIsNotNull(Transposed) : B.getFalse()});
  }
}

void AccessFinder::findInTensorMemoryCopy(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  unsigned Rows = Op.has(Mod::Shape32x128b)   ? 32
                  : Op.has(Mod::Shape64x128b) ? 64
                                              : 128;
  visitDescribed("check_matrix", Call.operand(Role::Descriptor),
                 Op.has(Mod::Shape128x256b) ? 32 : 16, /*Width=*/8,
                 {B.getInt32(Rows), B.getFalse()});
}

void AccessFinder::find(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  if (Op.support() != ptx::Support::Translated)
    return;
  Value *Address = Call.operand(Role::Address);
  switch (Op.opcode()) {
  case Opcode::Ld:
  case Opcode::St:
  case Opcode::Atom:
  case Opcode::Red:
    findInScalar(Call);
    break;
  case Opcode::Cp:
    if (Call.has(Role::Map))
      findInTensorCopy(Call);
    else if (Address)
      findInCopy(Call);
    break;
  case Opcode::Ldmatrix:
  case Opcode::Stmatrix:
    findInRows(Call);
    break;
  case Opcode::Wmma:
    if (Address)
      findInMatrix(Call);
    break;
  case Opcode::Tensormap:
    if (Value *Source = Call.operand(Role::Source))
      visit(Load, Source, B.getInt64(TensorMapBytes), 16);
    visit(Store, Address, B.getInt64(TensorMapBytes), sizeof(uint64_t));
    break;
  case Opcode::Clusterlaunchcontrol:
    if (Address)
      visit(AsyncWrite, Address, B.getInt64(16), 16);
    break;
  case Opcode::Tcgen05:
    if (Op.has(Mod::Alloc))
      visit(Store, Address, B.getInt64(4), 4);
    else if (Op.has(Mod::Mma))
      findInFactors(Call);
    else if (Op.has(Mod::Cp))
      findInTensorMemoryCopy(Call);
    break;
  case Opcode::Wgmma:
    if (Op.has(Mod::MmaAsync))
      findInFactors(Call);
    break;
  default:
    break;
  }
  if (Value *Barrier = Call.operand(Role::Barrier)) {
    Access A = make("use of an mbarrier", Barrier, B.getInt64(8), 8);
    A.Writes = !Op.hasAny(Mod::TestWait, Mod::TryWait, Mod::CheckLayout);
    A.Is = Op.has(Mod::Init) ? Strength::Plain : Strength::Atomic;
    Visit(A);
  }
}

void checks::forEachAccess(IRBuilderBase &B, Instruction &I,
                           function_ref<void(const Access &)> Visit) {
  B.SetInsertPoint(&I);
  if (addressOf(I))
    Visit(simpleAccess(I));
  else if (auto *Intrinsic = dyn_cast<MemIntrinsic>(&I))
    AccessFinder(B, I, Visit).find(*Intrinsic);
  else if (std::optional<PTXCall> Call = PTXCall::match(I))
    AccessFinder(B, I, Visit).find(*Call);
}
