//===- MatrixShape.cpp - The sizes in a matrix instruction ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/MatrixShape.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

Shape Shape::of(const ptx::Operation &Op) {
  for (ptx::Mod Modifier : Op.modifiers()) {
    StringRef Text = spelling(Modifier);
    Shape S;
    auto Size = [&](StringRef Letter, unsigned &Value) {
      return Text.consume_front(Letter) && !Text.consumeInteger(10, Value);
    };
    if (Size("m", S.M) && Size("n", S.N) && Size("k", S.K))
      return S;
  }
  llvm_unreachable("every form of mma and wmma has a shape");
}
