//===- Annotations.cpp - The symbols that NVVM annotates ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Annotations.h"
#include "ptx2spv/IR/NVVM.h"

using namespace llvm;

SetVector<GlobalObject *> ptx2spv::annotatedAs(Module &M, StringRef Key) {
  SetVector<GlobalObject *> Annotated;
  if (NamedMDNode *Annotations = M.getNamedMetadata(nvvm::Annotations))
    for (MDNode *Node : Annotations->operands())
      if (any_of(Node->operands(),
                 [&](const MDOperand &O) { return O && O.equalsStr(Key); }))
        if (auto *Symbol =
                mdconst::dyn_extract_or_null<GlobalObject>(Node->getOperand(0)))
          Annotated.insert(Symbol);
  return Annotated;
}
