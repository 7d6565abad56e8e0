//===- TensorMemory.cpp - tcgen05 -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tensor memory is more shared memory, with as many columns as the kernel can
// allocate. Products and copies are made at once, by the thread that starts
// them, so a commit is just an arrival:
//
//   tcgen05.mma [d], a, b, ...   =>   tensor_product(@memory, d, a, b, ...)
//   tcgen05.commit [bar]         =>   mbarrier.arrive [bar]
//   tcgen05.ld {r...}, [a]       =>   bar.warp.sync; r = load @memory[...]
//   tcgen05.wait::ld             =>   bar.warp.sync
//
// For a pair of blocks, that thread does the share of each in turn.
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "Tensors.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/DeviceLib/Tensors.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;
namespace tmem = device::tmem;

namespace {
/// Which cells `tcgen05.ld` and `tcgen05.st` give each thread. Each bit of a
/// thread's number, and then of a register's, moves by so many lanes or
/// columns.
struct Fragment {
  struct Move {
    uint8_t Lanes, Columns;
  };
  Mod Shape;
  Move OfThread[5];
  /// Each further bit doubles the columns.
  Move OfRegister[3];
};

/// The instructions of the functions that share one tensor memory.
class TensorMemory {
public:
  TensorMemory(Module &M, unsigned Columns, Value *Taken,
               const LoweringOptions &Options)
      : Cells(createScratch(M, "tensor_memory", 4 * tmem::Lanes * Columns)),
        Columns(Columns), Taken(Taken), Options(Options) {}

  Values lower(IRBuilderBase &B, const PTXCall &Call) const;

private:
  /// One block's memory.
  struct Block {
    Value *Cells, *Shared;
  };

  void manage(IRBuilderBase &B, const PTXCall &Call) const;
  Values cellsOf(IRBuilderBase &B, const PTXCall &Call, unsigned Count) const;
  Values load(IRBuilderBase &B, const PTXCall &Call) const;
  void store(IRBuilderBase &B, const PTXCall &Call) const;
  SmallVector<Block, 2> blocksOf(IRBuilderBase &B, const PTXCall &Call) const;
  void copy(IRBuilderBase &B, const PTXCall &Call) const;
  std::string productFor(const PTXCall &Call) const;
  void multiply(IRBuilderBase &B, const PTXCall &Call) const;

  Value *Cells;
  unsigned Columns;
  /// A bit for each unit that is allocated.
  Value *Taken;
  const LoweringOptions &Options;
};
} // namespace

// clang-format off
static constexpr Fragment Fragments[] = {
  {Mod::Shape32x32b,   {{1, 0}, {2, 0}, {4, 0}, {8, 0}, {16, 0}}, {{0, 1}, {0, 2}, {0, 4}}},
  // The upper 16 threads are further by an operand.
  {Mod::Shape16x32bx2, {{1, 0}, {2, 0}, {4, 0}, {8, 0}, {0, 0}},  {{0, 1}, {0, 2}, {0, 4}}},
  {Mod::Shape16x64b,   {{8, 0}, {0, 1}, {1, 0}, {2, 0}, {4, 0}},  {{0, 2}, {0, 4}, {0, 8}}},
  {Mod::Shape16x128b,  {{0, 1}, {0, 2}, {1, 0}, {2, 0}, {4, 0}},  {{8, 0}, {0, 4}, {0, 8}}},
  {Mod::Shape16x256b,  {{0, 2}, {0, 4}, {1, 0}, {2, 0}, {4, 0}},  {{0, 1}, {8, 0}, {0, 8}}},
};
// clang-format on

/// `alloc` and `dealloc`, which one lane does for its warp.
void TensorMemory::manage(IRBuilderBase &B, const PTXCall &Call) const {
  syncWarp(B);
  Value *IsFirst = B.CreateIsNull(readSpecialRegister(B, sreg::LaneId));
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsFirst, Call.Call, /*Unreachable=*/false));
  Value *Wanted = Call.operand(Role::Columns);
  if (Call.Op.has(Mod::Dealloc)) {
    callDeviceLib(B, "tensor_memory_free", B.getVoidTy(),
                  {Taken, Call.operand(Role::Base), Wanted});
  } else {
    Value *First = callDeviceLib(B, "tensor_memory_allocate", B.getInt32Ty(),
                                 {Taken, Wanted, B.getInt32(Columns)});
    Value *Failed = B.CreateICmpEQ(First, B.getInt32(tmem::NoRoom));
    B.CreateStore(B.CreateSelect(Failed, B.getInt32(0), First),
                  Call.operand(Role::Address));
    B.SetInsertPoint(SplitBlockAndInsertIfThen(Failed, &*B.GetInsertPoint(),
                                               /*Unreachable=*/false));
    emitStatus(B, Status::NoTensorMemory);
  }
  B.SetInsertPoint(Call.Call);
  syncWarp(B);
}

/// The cells of the thread's \p Count registers; two each if they are packed.
Values TensorMemory::cellsOf(IRBuilderBase &B, const PTXCall &Call,
                             unsigned Count) const {
  const Fragment &F = *find_if(
      Fragments, [&](const Fragment &F) { return Call.Op.has(F.Shape); });
  unsigned Halves = Call.Op.hasAny(Mod::Pack16b, Mod::Unpack16b) ? 2 : 1;
  auto Distance = [&](Fragment::Move By) {
    return By.Lanes + (By.Columns * Halves * tmem::Lanes);
  };

  // A warp reaches only its own 32 lanes, whichever the address names.
  Value *Thread = readThreadIndex(B);
  Value *Address = Call.operand(Role::Address);
  Value *Lane = B.CreateOr(
      B.CreateAnd(Thread, tmem::Lanes - WarpSize),
      B.CreateAnd(B.CreateLShr(Address, tmem::LaneShift), WarpSize - 1));
  Value *Column = B.CreateAnd(Address, tmem::ColumnMask);
  Value *Index =
      B.CreateAdd(B.CreateMul(Column, B.getInt32(tmem::Lanes)), Lane);
  for (auto [Bit, By] : enumerate(F.OfThread)) {
    uint64_t Step = Distance(By);
    if (!Step)
      Step = cast<ConstantInt>(Call.operand(Role::Split))->getZExtValue() *
             tmem::Lanes;
    Value *IsSet = B.CreateAnd(B.CreateLShr(Thread, Bit), 1);
    Index = B.CreateAdd(Index, B.CreateMul(IsSet, B.getInt32(Step)));
  }

  Value *First = B.CreateGEP(B.getInt32Ty(), Cells, Index);
  Values Places;
  for (unsigned Register : seq(Count)) {
    unsigned Further = ((Register & 1) * Distance(F.OfRegister[0])) +
                       ((Register >> 1 & 1) * Distance(F.OfRegister[1])) +
                       ((Register >> 2) * Distance(F.OfRegister[2]));
    for (unsigned Half : seq(Halves))
      Places.push_back(B.CreateConstGEP1_32(B.getInt32Ty(), First,
                                            Further + (Half * tmem::Lanes)));
  }
  return Places;
}

/// The last result of `tcgen05.ld.red`.
static Value *reduce(IRBuilderBase &B, const ptx::Operation &Op,
                     ArrayRef<Value *> Registers) {
  ptx::Mnemonic Name = {Op.has(Mod::Min) ? Opcode::Min : Opcode::Max,
                        {Op.type()}};
  if (Op.has(Mod::NaN))
    Name.Written.push_back(Mod::NaN);
  Value *Best = nullptr;
  for (Value *V : Registers) {
    if (Op.has(Mod::Abs))
      V = emitPTX(B, {Opcode::Abs, {ptx::Type::F32}}, V);
    Best = Best ? emitPTX(B, Name, {Best, V}) : V;
  }
  return Best;
}

Values TensorMemory::load(IRBuilderBase &B, const PTXCall &Call) const {
  syncWarp(B);
  Type *Ty = valueType(B.getContext(), Call.Op.type());
  Values Registers;
  for (auto [Index, Cell] :
       enumerate(cellsOf(B, Call, Call.span(Role::D).Count))) {
    Value *V = B.CreateLoad(Ty, Cell);
    if (Call.Op.has(Mod::Pack16b) && Index % 2)
      V = B.CreateOr(B.CreateShl(V, 16), Registers.pop_back_val());
    else if (Call.Op.has(Mod::Pack16b))
      V = B.CreateAnd(V, 0xffff);
    Registers.push_back(V);
  }
  if (Call.Op.has(Mod::Red))
    Registers.push_back(reduce(B, Call.Op, Registers));
  return Registers;
}

void TensorMemory::store(IRBuilderBase &B, const PTXCall &Call) const {
  syncWarp(B);
  Values Registers = Call.operands(Role::B);
  for (auto [Index, Cell] : enumerate(cellsOf(B, Call, Registers.size())))
    B.CreateStore(!Call.Op.has(Mod::Unpack16b) ? Registers[Index]
                  : Index % 2 ? B.CreateLShr(Registers[Index / 2], 16)
                              : B.CreateAnd(Registers[Index / 2], 0xffff),
                  Cell);
}

/// The thread's own block, or the even and the odd one of its pair.
SmallVector<TensorMemory::Block, 2>
TensorMemory::blocksOf(IRBuilderBase &B, const PTXCall &Call) const {
  Value *Shared = sharedPointer(B, readSharedOrigin(B));
  if (!Call.Op.has(Mod::CtaGroup2))
    return {{Cells, Shared}};
  Value *Own = readSpecialRegister(B, {SpecialRegister::ClusterCtarank});
  Value *Even = B.CreateAnd(Own, ~1U), *Odd = B.CreateOr(Own, 1);
  Value *HasPeer = B.CreateICmpULT(
      Odd, readSpecialRegister(B, {SpecialRegister::ClusterNctarank}));
  checkDescriptor(B, HasPeer);
  SmallVector<Block, 2> Blocks;
  for (Value *Rank : {Even, B.CreateSelect(HasPeer, Odd, Even)})
    Blocks.push_back({mapToBlock(B, Cells, Rank), mapToBlock(B, Shared, Rank)});
  return Blocks;
}

void TensorMemory::copy(IRBuilderBase &B, const PTXCall &Call) const {
  const ptx::Operation &Op = Call.Op;
  // For each 32 lanes, from the right, which 32 rows they get.
  uint32_t Sources = Op.has(Mod::Warpx4)       ? 0x0000
                     : Op.has(Mod::Warpx20213) ? 0x1010
                     : Op.has(Mod::Warpx20123) ? 0x1100
                                               : 0x3210;
  uint32_t Bits = Op.has(Mod::B4x16P64) ? 4 : Op.has(Mod::B6x16P32) ? 6 : 8;
  for (Block Each : blocksOf(B, Call))
    checkDescriptor(
        B, callDeviceLib(B, "tensor_memory_copy", B.getInt1Ty(),
                         {Each.Cells, Each.Shared, readSharedOrigin(B),
                          Call.operand(Role::Address),
                          Call.operand(Role::Descriptor),
                          B.getInt32(Op.has(Mod::Shape128x256b) ? 8 : 4),
                          B.getInt32(Sources), B.getInt32(Bits)}));
}

std::string TensorMemory::productFor(const PTXCall &Call) const {
  const ptx::Operation &Op = Call.Op;
  std::string Name = Op.has(Mod::KindF16)        ? "f16"
                     : Op.has(Mod::KindTf32)     ? "tf32"
                     : Op.has(Mod::KindF8f6f4)   ? "f8f6f4"
                     : Op.has(Mod::KindI8)       ? "i8"
                     : Op.has(Mod::KindMxf8f6f4) ? "mxf8f6f4"
                                                 : "mxf4";
  if (!Options.RoundsAs || Op.has(Mod::KindI8))
    return Name;
  if (Options.RoundsAs != TensorCores::SM100)
    refuse(*Call.Call, "the GPU that --tensor-cores names has no tcgen05");
  else if (!Op.hasAny(Mod::KindF16, Mod::KindTf32))
    refuse(*Call.Call, "--tensor-cores does not know how tcgen05 rounds "
                       "products of 8 bits or fewer");
  return Name + "_as_gpu";
}

void TensorMemory::multiply(IRBuilderBase &B, const PTXCall &Call) const {
  const ptx::Operation &Op = Call.Op;
  Value *A = Call.operand(Role::A);
  uint32_t Flags = A->getType()->isIntegerTy(32) ? tmem::AInTensorMemory : 0;
  for (auto [Word, Flag] : {std::pair(Mod::CtaGroup2, tmem::ForPair),
                            {Mod::Ws, tmem::WeightStationary},
                            {Mod::Sp, tmem::Sparse},
                            {Mod::ScaleVec4X, tmem::FourScales},
                            {Mod::Block16, tmem::FourScales}})
    if (Op.has(Word))
      Flags |= Flag;
  auto OrZero = [&](Role R, unsigned Bits = 32) -> Value * {
    return Call.has(R) ? B.CreateZExtOrTrunc(Call.operand(R), B.getIntNTy(Bits))
                       : B.getIntN(Bits, 0);
  };

  std::string Routine = "tensor_product_" + productFor(Call);
  Values Disabled = Call.operands(Role::Disabled);
  SmallVector<Block, 2> Blocks = blocksOf(B, Call);
  for (auto [Side, Each] : enumerate(Blocks)) {
    Value *Mask =
        Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 4));
    for (unsigned I : seq(Disabled.empty() ? 0U : 4U))
      Mask =
          B.CreateInsertElement(Mask, Disabled[(4 * Side) + I], B.getInt32(I));
    checkDescriptor(
        B, callDeviceLib(
               B, Routine, B.getInt1Ty(),
               {Each.Cells, Each.Shared, Blocks.front().Shared,
                Blocks.back().Shared, readSharedOrigin(B), B.getInt32(Flags),
                Call.operand(Role::Instruction), Call.operand(Role::D),
                OrZero(Role::Metadata), OrZero(Role::ScaleA),
                OrZero(Role::ScaleB), B.CreateZExt(A, B.getInt64Ty()),
                Call.operand(Role::B), OrZero(Role::ZeroColumns, 64), Mask,
                Call.operand(Role::AddD), OrZero(Role::ScaleD)}));
  }
  noteEmulation(*Call.Call->getFunction(), "matrices");
}

static void commit(IRBuilderBase &B, const PTXCall &Call) {
  Value *Barrier = B.CreateAddrSpaceCast(Call.operand(Role::Barrier),
                                         B.getPtrTy(nvvm::Shared));
  forEachTarget(B, Call, [&](AddressMap Map) {
    emitPTX(B,
            {Opcode::Mbarrier,
             {Mod::Arrive, Mod::Release, Mod::Cluster, Mod::SharedCluster,
              ptx::Type::B64}},
            Map(Barrier), /*ResultCount=*/0);
  });
}

Values TensorMemory::lower(IRBuilderBase &B, const PTXCall &Call) const {
  const ptx::Operation &Op = Call.Op;
  noteEmulation(*Call.Call->getFunction(), "tensor-memory");
  if (Op.has(Mod::Ld))
    return load(B, Call);
  if (Op.has(Mod::St))
    store(B, Call);
  else if (Op.hasAny(Mod::Alloc, Mod::Dealloc))
    manage(B, Call);
  else if (Op.hasAny(Mod::WaitLd, Mod::WaitSt))
    syncWarp(B);
  else if (Op.has(Mod::Cp))
    copy(B, Call);
  else if (Op.has(Mod::Mma))
    multiply(B, Call);
  else if (Op.has(Mod::Commit))
    commit(B, Call);
  // What remains is fences, and giving up the right to allocate.
  return {};
}

/// The most columns that \p Calls can hold at once.
static unsigned columnsFor(ArrayRef<PTXCall> Calls) {
  uint64_t Columns = 0;
  for (const PTXCall &Call : Calls) {
    if (!Call.Op.has(Mod::Alloc))
      continue;
    auto *Count = dyn_cast<ConstantInt>(Call.operand(Role::Columns));
    BasicBlock *Block = Call.Call->getParent();
    if (!Count || !isKernel(*Block->getParent()) ||
        any_of(successors(Block), [&](BasicBlock *Next) {
          return is_contained(depth_first(Next), Block);
        }))
      return tmem::MaxColumns;
    Columns += Count->getZExtValue();
  }
  return std::clamp<uint64_t>(Columns, tmem::Unit, tmem::MaxColumns);
}

static bool isTensorMemoryCall(const PTXCall &Call) {
  return Call.Op.opcode() == Opcode::Tcgen05 &&
         Call.Op.support() == ptx::Support::Translated;
}

bool ptx2spv::lowerTensorMemory(Module &M, ModuleAnalysisManager &AM,
                                const LoweringOptions &Options) {
  SmallVector<Instruction *> All;
  for (const PTXCall &Call : RareInstructions::of(M, AM).ptxCalls())
    if (isTensorMemoryCall(Call))
      All.push_back(Call.Call);
  if (All.empty())
    return false;

  FunctionSet Users = functionsReaching(All);
  Value *Taken =
      createClearedScratch(M, "tensor_columns", 1, Users, Options.Linkable);
  auto LowerTogether = [&](ArrayRef<Function *> Functions) {
    SmallVector<PTXCall> Calls;
    for (Function *F : Functions) {
      copy_if(findPTXCalls(*F), std::back_inserter(Calls), isTensorMemoryCall);
      // It would do one thread's work in every lane of a vector.
      if (isKernel(*F) && Options.Device.has(Quirk::SlowGathers))
        spirv::preventVectorization(*F);
    }
    if (Calls.empty())
      return;
    TensorMemory Memory(M, columnsFor(Calls), Taken, Options);
    replacePTXCalls(Calls, [&](IRBuilderBase &B, const PTXCall &Call) {
      return Memory.lower(B, Call);
    });
  };
  for (const KernelFunctions &Own : separateKernels(Users.getArrayRef()))
    LowerTogether(Own);
  // No kernel calls whatever is left.
  LowerTogether(Users.getArrayRef());
  AM.invalidate(M, PreservedAnalyses::none());
  return true;
}
