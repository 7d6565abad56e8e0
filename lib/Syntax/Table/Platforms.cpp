//===- Platforms.cpp - The versions and targets that forms need -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Form.h"

using namespace llvm;

namespace ptx2spv::ptx {

/// The targets that brought instructions, with the versions that brought them.
static constexpr Platform Milestones[] = {
    {10, {10}},       {10, {11}},       {12, {12}},       {12, {13}},
    {20, {20}},       {30, {30}},       {40, {32}},       {31, {35}},
    {40, {50}},       {42, {53}},       {50, {60}},       {50, {61}},
    {60, {70}},       {61, {72}},       {63, {75}},       {70, {80}},
    {71, {86}},       {78, {89}},       {78, {90}},       {80, {90, 'a'}},
    {86, {100}},      {86, {100, 'a'}}, {88, {103, 'a'}}, {94, {107, 'a'}},
    {90, {110, 'a'}}, {87, {120}},      {87, {120, 'a'}}};

bool Architecture::includes(Architecture Other) const {
  if (!Other.Suffix)
    return Level >= Other.Level;
  // PTX 9.0 renamed sm_101.
  unsigned Own = Level == 101 ? 110 : Level;
  if (Other.Suffix == 'a')
    return Suffix == 'a' && Own == Other.Level;
  return Suffix && Own / 10 == Other.Level / 10 && Own >= Other.Level;
}

std::string Architecture::str() const {
  std::string Text = "sm_" + std::to_string(Level);
  return Suffix ? Text + Suffix : Text;
}

bool Requirement::acceptsTarget(Architecture Target) const {
  return Targets.empty() ||
         any_of(Targets, [&](Architecture A) { return Target.includes(A); });
}

SmallVector<const Requirement *> requirementsOf(const Operation &Op) {
  WordSet Present = setOf(wordsOf(Op));
  SmallVector<const Requirement *> Result;
  for (ArrayRef<Requirement> List :
       {ArrayRef(Op.form().Requirements), commonRequirements()})
    for (const Requirement &R : List)
      if (R.When.holds(Present))
        Result.push_back(&R);
  return Result;
}

Platform oldestPlatform(const Operation &Op) {
  SmallVector<const Requirement *> Needs = requirementsOf(Op);
  for (Platform P : Milestones) {
    if (!all_of(Needs, [&](auto *R) { return R->acceptsTarget(P.Target); }))
      continue;
    for (const Requirement *R : Needs)
      P.Version = std::max(P.Version, R->Version);
    return P;
  }
  return {};
}

bool isAvailable(const Operation &Op, Platform P) {
  if (P.Version >= Op.form().RemovedIn)
    return false;
  const std::optional<Demand> &Later = Op.form().Later;
  if (Later && !Op.has(Later->Modifier) && P.Version >= Later->Since.Version &&
      P.Target.includes(Later->Since.Target))
    return false;
  return all_of(requirementsOf(Op), [&](const Requirement *R) {
    return P.Version >= R->Version && R->acceptsTarget(P.Target);
  });
}

} // namespace ptx2spv::ptx
