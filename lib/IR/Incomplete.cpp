//===- Incomplete.cpp - Going on after a refusal --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Refusal.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr Flag<Module> Incomplete{"ptx2spv.incomplete"};

template <typename CulpritT>
static void refuseIn(Module &M, CulpritT &Culprit, const Twine &Message) {
  bool WasRefused = isRefused(M);
  refuse(Culprit, Message);
  markIncomplete(M);
  if (!WasRefused)
    marks::Refused.clear(M);
}

void ptx2spv::refuseAndGoOn(Instruction &I, const Twine &Message) {
  refuseIn(*I.getModule(), I, Message);
}

void ptx2spv::refuseAndGoOn(GlobalObject &G, const Twine &Message) {
  refuseIn(*G.getParent(), G, Message);
}

void ptx2spv::markIncomplete(Module &M) { Incomplete.set(M); }

void ptx2spv::refuseIfIncomplete(Module &M) {
  if (Incomplete.isOn(M))
    marks::Refused.set(M);
}
