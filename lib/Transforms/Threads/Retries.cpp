//===- Retries.cpp - Loops that repeat a compare-exchange -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Retries.h"
#include "Origin.h"
#include "ptx2spv/IR/Marks.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// The compare-exchange whose old value \p V is, if any.
static AtomicCmpXchgInst *exchangeGiving(Value *V) {
  Value *Pair = nullptr;
  return match(V, m_ExtractValue<0>(m_Value(Pair)))
             ? dyn_cast<AtomicCmpXchgInst>(Pair)
             : nullptr;
}

/// The compare-exchange that has failed when \p Condition is \p Holds, if any.
static AtomicCmpXchgInst *failedExchange(Value *Condition, bool Holds) {
  Value *X = nullptr;
  while (match(Condition, m_Not(m_Value(X)))) {
    Condition = X;
    Holds = !Holds;
  }
  if (match(Condition, m_ExtractValue<1>(m_Value(X))))
    return Holds ? nullptr : dyn_cast<AtomicCmpXchgInst>(X);

  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || Compare->getPredicate() !=
                      (Holds ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ))
    return nullptr;
  for (unsigned Side : {0, 1})
    if (AtomicCmpXchgInst *Exchange = exchangeGiving(Compare->getOperand(Side)))
      if (Exchange->getCompareOperand() == Compare->getOperand(1 - Side))
        return Exchange;
  return nullptr;
}

/// Whether each turn of \p Loop expects the value that it has just seen. A lock
/// expects a fixed one.
static bool expectsLatest(AtomicCmpXchgInst &Exchange, const Cycle &Loop) {
  auto IsLatest = [&](Value *V) {
    while (auto *Cast = dyn_cast<BitCastInst>(V))
      V = Cast->getOperand(0);
    auto *Load = dyn_cast<LoadInst>(V);
    return exchangeGiving(V) == &Exchange ||
           (Load && Loop.contains(Load->getParent()) &&
            isComputedAlike(Load->getPointerOperand(),
                            Exchange.getPointerOperand()));
  };
  Value *Expected = Exchange.getCompareOperand();
  while (auto *Cast = dyn_cast<BitCastInst>(Expected))
    Expected = Cast->getOperand(0);
  auto *Phi = dyn_cast<PHINode>(Expected);
  if (!Phi || !Loop.contains(Phi->getParent()))
    return IsLatest(Expected);
  return all_of(Phi->incoming_values(), [&](Use &U) {
    return !Loop.contains(Phi->getIncomingBlock(U)) || IsLatest(U);
  });
}

bool ptx2spv::isRetry(BasicBlock &From, BasicBlock &To, const Cycle &Loop) {
  auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return false;
  AtomicCmpXchgInst *Exchange =
      failedExchange(Branch->getCondition(), Branch->getSuccessor(0) == &To);
  return Exchange && Loop.contains(Exchange->getParent()) &&
         (marks::Retry.isOn(*Exchange) || expectsLatest(*Exchange, Loop));
}
