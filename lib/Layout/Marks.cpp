//===- Marks.cpp - The layout, as passes see it ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Layout/Marks.h"
#include "ptx2spv/Layout/ModulePart.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Named metadata with one node, which has these fields.
static constexpr StringLiteral Marker = "ptx2spv.layout";
enum MarkerField { StatusIndexField, VariableKernelField };

static constexpr StringLiteral IndexAttr = "ptx2spv-index";
static constexpr StringLiteral ManagedAttr = "ptx2spv-managed";
static constexpr StringLiteral PinnedAttr = "ptx2spv-pinned";
static constexpr StringLiteral AddressAttr = "ptx2spv-address";

static void markVariable(GlobalVariable &V, const LayoutSymbol &S) {
  if (!S.Index)
    return;
  V.addAttribute(IndexAttr, utostr(*S.Index));
  if (S.IsManaged)
    V.addAttribute(ManagedAttr);
  // A host may write it between launches.
  V.setConstant(false);
}

void ModulePart::mark(Module &M) const {
  for (Function &F : M)
    if (const LayoutSymbol *S = Layout.find(F.getName()); S && S->Address)
      F.addFnAttr(AddressAttr, utostr(S->Address));
  for (GlobalVariable &V : M.globals())
    if (const LayoutSymbol *S = Layout.find(V.getName()); S && contains(S))
      markVariable(V, *S);
  for (const LayoutSymbol *Group : Members)
    if (Group->isGroup())
      for (const LayoutSymbol *S : Group->Needs)
        if (GlobalVariable *V = M.getNamedGlobal(S->Name))
          V->addAttribute(PinnedAttr);

  auto Field = [&](unsigned Number) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(M.getContext()), Number));
  };
  M.getOrInsertNamedMetadata(Marker)->addOperand(
      MDNode::get(M.getContext(), {Field(Layout.statusIndex()),
                                   Field(Copies == VariableKernel::Yes)}));
}

static std::optional<uint64_t> read(const Module &M, MarkerField Field) {
  const NamedMDNode *Node = M.getNamedMetadata(Marker);
  if (!Node)
    return std::nullopt;
  return mdconst::extract<ConstantInt>(Node->getOperand(0)->getOperand(Field))
      ->getZExtValue();
}

static std::optional<uint64_t> read(Attribute A) {
  uint64_t Number = 0;
  if (!A.isValid() || A.getValueAsString().getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

bool layout::isMarked(const Module &M) { return M.getNamedMetadata(Marker); }

bool layout::hasVariableKernel(const Module &M) {
  return read(M, VariableKernelField).value_or(true);
}

std::optional<unsigned> layout::indexOf(const GlobalVariable &V) {
  return read(V.getAttribute(IndexAttr));
}

bool layout::isManaged(const GlobalVariable &V) {
  return V.hasAttribute(ManagedAttr);
}

void layout::markStatus(GlobalVariable &Status) {
  Status.addAttribute(
      IndexAttr,
      utostr(read(*Status.getParent(), StatusIndexField).value_or(0)));
}

std::optional<uint64_t> layout::takeAddress(Function &F) {
  std::optional<uint64_t> Address = read(F.getFnAttribute(AddressAttr));
  if (Address)
    F.removeFnAttr(AddressAttr);
  return Address;
}

bool layout::isPinned(const GlobalObject &G) {
  if (const auto *F = dyn_cast<Function>(&G))
    return F->hasFnAttribute(AddressAttr);
  const auto *V = dyn_cast<GlobalVariable>(&G);
  return V && V->hasAttribute(PinnedAttr);
}
