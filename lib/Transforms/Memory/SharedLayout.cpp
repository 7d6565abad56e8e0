//===- SharedLayout.cpp - Where shared variables go -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedLayout.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

static uint64_t sizeOf(const GlobalVariable &Variable) {
  return Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
}

static Align alignmentOf(const GlobalVariable &Variable) {
  return Variable.getDataLayout().getValueOrABITypeAlignment(
      Variable.getAlign(), Variable.getValueType());
}

static bool isDynamic(const GlobalVariable &Variable) {
  return Variable.isDeclaration() || !sizeOf(Variable);
}

SharedLayout::SharedLayout(ArrayRef<GlobalVariable *> Variables) {
  for (const KernelFunctions &Own :
       separateKernels(functionsReaching(Variables).getArrayRef()))
    for (Function *F : Own)
      KernelOf[F] = Own.front();

  placeBeforeOrigin(Variables);
  for (bool Dynamic : {false, true})
    for (GlobalVariable *Variable : Variables)
      if (isDynamic(*Variable) == Dynamic)
        for (Function *F : functionsReaching({Variable}))
          if (isKernel(*F) && !StaticOffsets.contains({Variable, F}))
            place(*Variable, *F);
}

void SharedLayout::placeBeforeOrigin(ArrayRef<GlobalVariable *> Variables) {
  const auto *Origin = find_if(Variables, [](GlobalVariable *Variable) {
    return Variable->getName() == SharedOriginSymbol;
  });
  if (Origin == Variables.end())
    return;
  FunctionSet Kernels = functionsReaching({*Origin});
  Kernels.remove_if([](Function *F) { return !isKernel(*F); });
  for (GlobalVariable *Variable : Variables)
    if (Variable != *Origin && !isDynamic(*Variable) &&
        Variable->getName().starts_with(ReservedPrefix))
      for (Function *F : functionsReaching({Variable}))
        if (Kernels.contains(F))
          place(*Variable, *F);
  for (Function *Kernel : Kernels) {
    uint64_t &Size = Blocks[Kernel].Size;
    StaticOffsets[{*Origin, Kernel}] = Size =
        alignTo(Size, SharedOriginAlignment);
  }
}

void SharedLayout::place(const GlobalVariable &Variable,
                         const Function &Kernel) {
  Block &B = Blocks[&Kernel];
  Align Alignment = alignmentOf(Variable);
  B.Alignment = std::max(B.Alignment, Alignment);
  if (isDynamic(Variable)) {
    B.Size = alignTo(B.Size, std::max(Alignment, Block().Alignment));
    B.IsDynamic = true;
    return;
  }
  uint64_t Offset = alignTo(B.Size, Alignment);
  StaticOffsets[{&Variable, &Kernel}] = Offset;
  B.Size = Offset + sizeOf(Variable);
}

uint64_t SharedLayout::offsetOf(const GlobalVariable &Variable,
                                const Function &User) const {
  const Function *Kernel = KernelOf.lookup(&User);
  if (!isDynamic(Variable))
    return StaticOffsets.lookup({&Variable, Kernel});
  Block B = Blocks.lookup(Kernel);
  return Variable.getName() == SharedBytesSymbol ? B.allocatedBytes() : B.Size;
}
