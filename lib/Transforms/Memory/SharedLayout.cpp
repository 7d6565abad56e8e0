//===- SharedLayout.cpp - Where shared variables go -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedLayout.h"
#include "Rewriting.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using namespace ptx2spv;

static uint64_t sizeOf(const GlobalVariable &Variable) {
  return Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
}

static Align alignmentOf(const GlobalVariable &Variable) {
  return Variable.getDataLayout().getValueOrABITypeAlignment(
      Variable.getAlign(), Variable.getValueType());
}

SharedLayout::SharedLayout(ArrayRef<GlobalVariable *> Variables) {
  SmallVector<GlobalVariable *> Static, Dynamic;
  for (GlobalVariable *Variable : Variables)
    (Variable->isDeclaration() || !sizeOf(*Variable) ? Dynamic : Static)
        .push_back(Variable);
  placeStatic(Static);
  placeDynamic(Dynamic);
}

void SharedLayout::placeStatic(ArrayRef<GlobalVariable *> Variables) {
  std::vector<std::pair<GlobalVariable *, SmallVector<Function *, 1>>> Users;
  for (GlobalVariable *Variable : Variables) {
    auto &Kernels = Users.emplace_back(Variable, 0).second;
    for (Function *F : functionsReaching({Variable}))
      if (isKernel(*F))
        Kernels.push_back(F);
  }
  // What many kernels share goes first, where it leaves no hole in any.
  stable_sort(Users, [](const auto &First, const auto &Second) {
    return First.second.size() > Second.second.size();
  });

  for (auto &[Variable, Kernels] : Users) {
    Align Alignment = alignmentOf(*Variable);
    uint64_t Offset = 0;
    for (Function *Kernel : Kernels)
      Offset = std::max(Offset, alignTo(Blocks[Kernel].Size, Alignment));
    StaticOffsets[Variable] = Offset;
    for (Function *Kernel : Kernels) {
      Block &B = Blocks[Kernel];
      B.Size = Offset + sizeOf(*Variable);
      B.Alignment = std::max(B.Alignment, Alignment);
    }
  }
}

void SharedLayout::placeDynamic(ArrayRef<GlobalVariable *> Variables) {
  // Kernels that reach dynamic memory through the same function must agree on
  // where it starts.
  SetVector<Function *> Users =
      functionsReaching(to_vector_of<Value *>(Variables));
  DenseMap<const Function *, unsigned> Numbers;
  for (auto [Number, F] : enumerate(Users))
    Numbers[F] = Number;
  IntEqClasses Groups(Users.size());
  for (Function *F : Users)
    for (User *U : F->users())
      if (auto *Call = dyn_cast<Instruction>(U))
        Groups.join(Numbers[F], Numbers[Call->getFunction()]);
  Groups.compress();

  SmallVector<Block> Common(Groups.getNumClasses());
  SmallVector<Align> StartAlignments(Common.size(), Block().Alignment);
  for (GlobalVariable *Variable : Variables)
    for (Function *F : functionsReaching({Variable})) {
      Align &Start = StartAlignments[Groups[Numbers[F]]];
      Start = std::max(Start, alignmentOf(*Variable));
    }
  for (Function *F : Users) {
    unsigned Group = Groups[Numbers[F]];
    Block Own = Blocks.lookup(F), &All = Common[Group];
    All.Size = std::max(All.Size, alignTo(Own.Size, StartAlignments[Group]));
    All.Alignment =
        std::max({All.Alignment, Own.Alignment, StartAlignments[Group]});
    All.IsDynamic = true;
  }
  for (Function *F : Users)
    Blocks[F] = Common[Groups[Numbers[F]]];
}

uint64_t SharedLayout::offsetOf(const GlobalVariable &Variable,
                                const Function &User) const {
  if (auto It = StaticOffsets.find(&Variable); It != StaticOffsets.end())
    return It->second;
  Block B = Blocks.lookup(&User);
  return Variable.getName() == SharedBytesSymbol ? B.allocatedBytes() : B.Size;
}
