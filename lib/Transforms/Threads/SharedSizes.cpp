//===- SharedSizes.cpp - The size of shared memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL does not tell a kernel the size of a __local argument. A kernel that
// reads %dynamic_smem_size or %total_smem_size gets it as its global offset,
// which it has no other use for, and sets the status if the host left that out.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

static Value *addressOfDynamicArray(IRBuilderBase &B, StringRef Name) {
  Module &M = *B.GetInsertBlock()->getModule();
  Type *Ty = ArrayType::get(B.getInt8Ty(), 0);
  GlobalVariable *Array = M.getNamedGlobal(Name);
  if (!Array)
    Array = createVariable(M, Name, Ty, nvvm::Shared, Align(1));
  return B.CreatePtrToInt(Array, B.getInt32Ty());
}

static void lowerRead(Instruction &Read, bool CountsStatic,
                      const TargetEnv &Device) {
  InstructionBuilder B(&Read);
  Value *Allocated =
      B.CreateTrunc(spirv::readBuiltin(B, "GlobalOffset", 0U), B.getInt32Ty());
  // The offset in y is zero, but to a compiler this term may set any bit.
  if (Device.has(Quirk::SmallOffsets))
    Allocated = B.CreateAdd(
        Allocated,
        B.CreateMul(B.CreateTrunc(spirv::readBuiltin(B, "GlobalOffset", 1U),
                                  B.getInt32Ty()),
                    B.getInt32(0x10001)));
  Value *Ours = addressOfDynamicArray(B, SharedBytesSymbol);
  Value *IsMissing = B.CreateICmpULT(Allocated, Ours);
  Value *Size =
      B.CreateSelect(IsMissing, B.getInt32(0), B.CreateSub(Allocated, Ours));
  if (CountsStatic)
    Size = B.CreateAdd(Size, addressOfDynamicArray(B, "__ptx2spv_dynamic"));
  Size = B.CreateZExtOrTrunc(Size, Read.getType());

  B.SetInsertPoint(SplitBlockAndInsertIfThen(IsMissing, &Read, false));
  emitStatus(B, Status::MissingSharedSize);
  Read.replaceAllUsesWith(Size);
  Read.eraseFromParent();
}

bool SharedSizesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  using enum SpecialRegister;
  SmallVector<std::pair<Instruction *, bool>> Reads;
  for (Instruction *I : RareInstructions::of(M, AM).all())
    if (std::optional<RegisterRead> Read = matchSpecialRegister(*I);
        Read && is_contained({DynamicSmemSize, TotalSmemSize, AggrSmemSize},
                             Read->Register))
      Reads.emplace_back(I, Read->Register != DynamicSmemSize);
  if (Reads.empty())
    return false;

  for (auto [Read, CountsStatic] : reverse(Reads))
    lowerRead(*Read, CountsStatic, Options.Device);
  for (Function *F : functionsReaching({M.getNamedValue(SharedBytesSymbol)}))
    if (isKernel(*F))
      marks::ReadsDynamicSize.set(*F);
  return true;
}
