//===- Notation.cpp - Compiling the table's text into forms ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Notation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

using Kind = OperandShape::Kind;
using Selector = OperandShape::Selector;

class Reader {
public:
  Reader(StringRef Text, const NamedSets &Sets) : Rest(Text), Sets(Sets) {}

  void readSyntax(Form &F) {
    name("|");
    readSlots(F);
    F.Operands = operands();
  }

  void readRules(Form &F) {
    while (!atEnd()) {
      if (take("needs"))
        F.Requirements.push_back(requirement());
      else if (take("demands"))
        F.Later = demand();
      else if (take("removed"))
        F.RemovedIn = version();
      else if (take("never"))
        F.Forbidden.push_back(condition());
      else if (take("refused"))
        F.Refusals.push_back(refusal());
      else if (take("hint"))
        F.IsHint = true;
      else if (take("pure"))
        F.IsPure = true;
      else
        fail("a rule");
    }
  }

private:
  [[noreturn]] void fail(StringRef Expected) const {
    report_fatal_error("instruction table: expected " + Expected + " before '" +
                       Rest.take_front(80) + "'");
  }

  bool atEnd() {
    while (!Rest.empty() && (isSpace(Rest.front()) || Rest.starts_with("//")))
      Rest = Rest.front() == '/' ? Rest.split('\n').second : Rest.drop_front();
    return Rest.empty();
  }
  bool at(StringRef Text) { return !atEnd() && Rest.starts_with(Text); }
  bool take(StringRef Text) { return at(Text) && Rest.consume_front(Text); }
  void expect(StringRef Text) {
    if (!take(Text))
      fail(Text);
  }

  /// Letters, digits and the characters in \p Others.
  StringRef name(StringRef Others = "_") {
    atEnd();
    const char *End = find_if_not(
        Rest, [&](char C) { return isAlnum(C) || is_contained(Others, C); });
    StringRef Name = Rest.take_front(End - Rest.begin());
    if (Name.empty())
      fail("a name");
    Rest = Rest.drop_front(Name.size());
    return Name;
  }

  unsigned number() {
    unsigned Value = 0;
    if (atEnd() || Rest.consumeInteger(10, Value))
      fail("a number");
    return Value;
  }

  void readChoices(SmallVectorImpl<Word> &Choices) {
    do {
      StringRef Name = name("_:*");
      if (std::optional<Word> W = Word::parse(Name)) {
        Choices.push_back(*W);
      } else if (auto Set = Sets.find(Name); Set != Sets.end()) {
        Reader(Set->second, Sets).readChoices(Choices);
      } else if (Name.contains('*')) {
        auto [Prefix, Suffix] = Name.split('*');
        for (unsigned I = 0; I != ModifierCount; ++I)
          if (StringRef S = Word(I).spelling();
              S.starts_with(Prefix) && S.ends_with(Suffix))
            Choices.emplace_back(I);
      } else {
        fail("a known word, not '" + Name.str() + "',");
      }
    } while (take("|"));
  }

  WordSet wordSet() {
    Words Choices;
    readChoices(Choices);
    return setOf(Choices);
  }

  void readSlots(Form &F) {
    while (at(".") || at("{.")) {
      bool IsOptional = take("{");
      SmallVector<WordSet, 2> Group;
      while (take(".")) {
        Slot &S = F.Slots.emplace_back(Slot{{}, IsOptional});
        readChoices(S.Choices);
        F.Vocabulary |= Group.emplace_back(setOf(S.Choices));
      }
      if (!IsOptional)
        continue;
      expect("}");
      for (const WordSet &One : Group)
        for (const WordSet &Other : Group)
          if (&One != &Other)
            F.Forbidden.push_back({{One}, Other});
    }
  }

  Condition condition() {
    Condition C;
    if (!at("without") && take("with"))
      while (take("."))
        C.With.push_back(wordSet());
    if (take("without")) {
      expect(".");
      C.Without = wordSet();
    }
    return C;
  }

  unsigned version() {
    unsigned Major = number();
    expect(".");
    return Major * 10 + number();
  }

  Architecture target() {
    expect("sm_");
    Architecture A{number()};
    if (Rest.starts_with("a") || Rest.starts_with("f"))
      A.Suffix = name().front();
    return A;
  }

  Requirement requirement() {
    Requirement R;
    R.Version = version();
    while (at("sm_"))
      R.Targets.push_back(target());
    R.When = condition();
    return R;
  }

  Demand demand() {
    expect(".");
    Words Choices;
    readChoices(Choices);
    expect("since");
    return {Choices.front().modifier(), {version(), target()}};
  }

  Refusal refusal() {
    expect("\"");
    StringRef Feature;
    std::tie(Feature, Rest) = Rest.split('"');
    return {condition(), Feature};
  }

  std::vector<OperandPattern> operands() {
    std::vector<OperandPattern> List;
    while (!atEnd() && !at("]") && !isRule(Rest)) {
      bool Braced = !at("{-}") && take("{");
      take(",");
      if (take("$")) {
        append_range(List, Reader(Sets.at(name()), Sets).operands());
        continue;
      }
      OperandPattern &P = List.emplace_back(take("[") ? address() : pair());
      if (!Braced)
        continue;
      P.IsOptional = take("only") || !at("with");
      P.When = condition();
      expect("}");
    }
    return List;
  }

  OperandPattern address() {
    OperandPattern P;
    P.Elements = operands();
    expect("]");
    if (!P.Elements.front().Index) {
      P.Shape.ShapeKind = Kind::Tuple;
      return P;
    }
    P.Shape.Name = P.Elements.front().Shape.Name;
    P.Elements.clear();
    P.Shape.ShapeKind = Kind::Address;
    if (!take(":"))
      P.Index = 0;
    else if (take("tmem"))
      P.Shape.ValueType = Type::U32;
    else
      P.Index = number() - 1;
    return P;
  }

  OperandPattern pair() {
    OperandPattern First = value();
    bool IsOptional = take("{|");
    if (!IsOptional && !take("|"))
      return First;
    OperandPattern P;
    P.Shape.ShapeKind = Kind::Pair;
    P.Shape.IsDestination = true;
    P.Elements = {std::move(First), value()};
    P.Elements.back().IsOptional = IsOptional;
    if (IsOptional)
      expect("}");
    return P;
  }

  void readType(OperandPattern &P) {
    StringRef Name = name();
    if (unsigned Position = 0; !Name.getAsInteger(10, Position)) {
      P.Index = Position - 1;
      return;
    }
    P.Scale = StringSwitch<int>(Name)
                  .Case("wide", 1)
                  .Case("half", -1)
                  .Case("quarter", -2)
                  .Default(0);
    if (P.Scale)
      return;
    P.Index.reset();
    if (Name == "label" || Name == "targets") {
      P.Shape.ShapeKind = Name == "label" ? Kind::Label : Kind::BranchTargets;
      return;
    }
    std::optional<Type> T = parseType(Name);
    if (!T)
      fail("a type");
    P.Shape.ValueType = *T;
    if (kindOf(*T) == TypeKind::Opaque)
      P.Shape.ShapeKind = Kind::Handle;
  }

  void readLength(OperandPattern &P) {
    P.Shape.ShapeKind = Kind::Vector;
    StringRef Name = name();
    if (Name.getAsInteger(10, P.Shape.Length) &&
        !(P.ComputedLength = findLength(Name)))
      fail("a length");
  }

  void readValues(OperandShape &S) {
    do {
      int64_t First = take("-") ? -int64_t(number()) : number();
      S.Values.push_back({First, take("..") ? number() : First});
    } while (take("|"));
  }

  Role role() {
    static constexpr StringLiteral Names[] = {
#define PTX_ROLE(Name, Spelling) Spelling,
#include "ptx2spv/Syntax/Roles.def"
    };
    StringRef Name = name();
    const StringLiteral *Found = find(Names, Name);
    if (Found == std::end(Names))
      fail("a known role, not '" + Name.str() + "',");
    return Role(Found - Names);
  }

  OperandPattern value() {
    OperandPattern P;
    OperandShape &S = P.Shape;
    S.MayBeNegative = take("{-}");
    if (take("#"))
      S.ShapeKind = Kind::Constant;
    S.Name = role();
    S.IsDestination =
        is_contained({Role::D, Role::P, Role::Q, Role::Sink}, S.Name);
    if (S.Name == Role::Sink)
      S.ShapeKind = Kind::Sink;
    if (S.Name == Role::P || S.Name == Role::Q)
      S.ValueType = Type::Pred;
    else if (S.ShapeKind == Kind::Constant)
      S.ValueType = Type::U32;
    else
      P.Index = 0;

    if (take(":"))
      readType(P);
    if (take("*"))
      readLength(P);
    if (take("="))
      readValues(S);
    if (take("%"))
      S.MultipleOf = number();
    S.MayBeWider = take("+");
    S.MayBeSink = take("?");
    S.MayBeVariable = take("&");
    if (take("~"))
      S.Selects = StringSwitch<Selector>(name())
                      .Case("part", Selector::Part)
                      .Case("halves", Selector::Halves)
                      .Case("bytes", Selector::Bytes)
                      .Case("halfmask", Selector::HalfMask)
                      .Case("bytemask", Selector::ByteMask);
    return P;
  }

  StringRef Rest;
  const NamedSets &Sets;
};

} // namespace

bool isRule(StringRef Line) {
  return is_contained(
      {"needs", "demands", "removed", "never", "refused", "hint", "pure"},
      Line.take_while(isAlpha));
}

void readNotation(StringRef Text, const NamedSets &Sets, Form &F) {
  Reader R(Text, Sets);
  if (!isRule(Text))
    R.readSyntax(F);
  R.readRules(F);
}

} // namespace ptx2spv::ptx
