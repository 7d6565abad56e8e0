//===- Marks.cpp - What passes tell each other ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

using Text = std::optional<StringRef>;

static Text textOf(Attribute A) {
  return A.isValid() ? Text(A.getValueAsString()) : std::nullopt;
}

static Text read(const Function &F, StringRef Name) {
  return textOf(F.getFnAttribute(Name));
}
static Text read(const CallBase &Call, StringRef Name) {
  return textOf(Call.getAttributes().getFnAttr(Name));
}
static Text read(const GlobalVariable &V, StringRef Name) {
  return textOf(V.getAttribute(Name));
}
static Text read(const Instruction &I, StringRef Name) {
  return I.hasMetadata(Name) ? Text("") : std::nullopt;
}
static Text read(const Module &M, StringRef Name) {
  const NamedMDNode *Node = M.getNamedMetadata(Name);
  if (!Node)
    return std::nullopt;
  for (const MDNode *Entry : Node->operands())
    for (const Metadata *Value : Entry->operands())
      if (const auto *String = dyn_cast_or_null<MDString>(Value))
        return String->getString();
  return "";
}

static void write(Function &F, StringRef Name, StringRef Value) {
  F.addFnAttr(Name, Value);
}
static void write(CallBase &Call, StringRef Name, StringRef Value) {
  Call.addFnAttr(Attribute::get(Call.getContext(), Name, Value));
}
static void write(GlobalVariable &V, StringRef Name, StringRef Value) {
  V.addAttribute(Name, Value);
}
static void write(Instruction &I, StringRef Name, StringRef) {
  I.setMetadata(Name, MDNode::get(I.getContext(), {}));
}
static void write(Module &M, StringRef Name, StringRef Value) {
  NamedMDNode *Node = M.getOrInsertNamedMetadata(Name);
  Node->clearOperands();
  if (!Value.empty())
    Node->addOperand(
        MDNode::get(M.getContext(), MDString::get(M.getContext(), Value)));
}

static void drop(Function &F, StringRef Name) { F.removeFnAttr(Name); }
static void drop(GlobalVariable &V, StringRef Name) {
  V.setAttributes(V.getAttributes().removeAttribute(V.getContext(), Name));
}
static void drop(Instruction &I, StringRef Name) {
  I.setMetadata(Name, nullptr);
}
static void drop(CallBase &Call, StringRef Name) { Call.removeFnAttr(Name); }
static void drop(Module &M, StringRef Name) {
  if (NamedMDNode *Node = M.getNamedMetadata(Name))
    Node->eraseFromParent();
}

template <typename HolderT> void Flag<HolderT>::clear(HolderT &Holder) const {
  drop(Holder, Name);
}

template <typename HolderT>
bool Flag<HolderT>::isOn(const HolderT &Holder) const {
  return read(Holder, Name).has_value();
}

template <typename HolderT> void Flag<HolderT>::set(HolderT &Holder) const {
  write(Holder, Name, "");
}

static void decode(StringRef From, StringRef &To) { To = From; }
static void decode(StringRef From, uint64_t &To) { to_integer(From, To, 10); }
/// Sizes that are left out, as in "16,16", are 1.
static void decode(StringRef From, Dim3 &To) {
  for (uint32_t *Size : {&To.X, &To.Y, &To.Z}) {
    auto [First, Rest] = From.split(',');
    to_integer(First.trim(), *Size, 10);
    From = Rest;
  }
}

static StringRef encode(StringRef Value) { return Value; }
static std::string encode(uint64_t Value) { return utostr(Value); }
static std::string encode(Dim3 Value) { return Value.str(); }

template <typename HolderT, typename T>
std::optional<T> Mark<HolderT, T>::get(const HolderT &Holder) const {
  std::optional<T> Value;
  if (Text Written = read(Holder, Name))
    decode(*Written, Value.emplace());
  return Value;
}

template <typename HolderT, typename T>
void Mark<HolderT, T>::set(HolderT &Holder, T Value) const {
  write(Holder, Name, encode(Value));
}

template struct ptx2spv::Flag<CallBase>;
template struct ptx2spv::Flag<Function>;
template struct ptx2spv::Flag<GlobalVariable>;
template struct ptx2spv::Flag<Instruction>;
template struct ptx2spv::Flag<Module>;
template struct ptx2spv::Mark<CallBase, StringRef>;
template struct ptx2spv::Mark<CallBase, uint64_t>;
template struct ptx2spv::Mark<Function, Dim3>;
template struct ptx2spv::Mark<Function, StringRef>;
template struct ptx2spv::Mark<Function, uint64_t>;
template struct ptx2spv::Mark<GlobalVariable, uint64_t>;
template struct ptx2spv::Mark<Module, StringRef>;
template struct ptx2spv::Mark<Module, uint64_t>;

SmallVector<StringRef> ptx2spv::emulationsOf(const Function &F) {
  SmallVector<StringRef> Notes;
  SplitString(marks::Emulated.get(F).value_or(""), Notes, ",");
  return Notes;
}

void ptx2spv::noteEmulation(Function &F, StringRef What) {
  SmallVector<StringRef> Notes = emulationsOf(F);
  if (is_contained(Notes, What))
    return;
  Notes.push_back(What);
  marks::Emulated.set(F, join(Notes, ","));
}
