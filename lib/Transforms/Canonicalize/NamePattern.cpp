//===- NamePattern.cpp - Families of function names -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NamePattern.h"

using namespace llvm;
using namespace ptx2spv;

bool NameMatch::matchRest(StringRef Pattern, StringRef Name) {
  StringRef Literal = Pattern.take_front(Pattern.find_first_of("{*"));
  Pattern = Pattern.drop_front(Literal.size());
  if (!Name.consume_front(Literal))
    return false;
  if (Pattern.empty())
    return Name.empty();

  auto Try = [&](StringRef Spelling, StringRef Meaning, StringRef Rest) {
    if (!Name.starts_with(Spelling))
      return false;
    Choices.push_back(Meaning);
    if (matchRest(Rest, Name.drop_front(Spelling.size())))
      return true;
    Choices.pop_back();
    return false;
  };
  if (Pattern.consume_front("*")) {
    StringRef Word = Name.split('.').first;
    return Try(Word, Word, Pattern);
  }
  auto [Group, Rest] = Pattern.drop_front().split('}');
  SmallVector<StringRef> Alternatives;
  Group.split(Alternatives, '|');
  for (StringRef Choice : Alternatives) {
    auto [Spelling, Meaning] = Choice.split('=');
    if (Try(Spelling, Choice.contains('=') ? Meaning : Spelling, Rest))
      return true;
  }
  return false;
}

std::optional<NameMatch> NameMatch::match(StringRef Pattern, StringRef Name) {
  NameMatch Match;
  if (Match.matchRest(Pattern, Name))
    return Match;
  return std::nullopt;
}

std::string NameMatch::substitute(StringRef Text) const {
  std::string Result;
  for (size_t I = 0; I != Text.size(); ++I)
    if (Text[I] == '$')
      Result += Choices[Text[++I] - '1'];
    else
      Result += Text[I];
  return Result;
}
