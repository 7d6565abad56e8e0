//===- ParseFunction.cpp - Function headers and prototypes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"

using namespace llvm;

namespace ptx2spv::ptx {

namespace {
/// A directive that may follow a function's parameters.
struct TuningDirective {
  enum Owner : uint8_t { Kernels, DeviceFunctions, Both };
  enum Arguments : uint8_t { Nothing, Count, Extents, Strings, Languages };

  StringLiteral Name;
  Owner AppliesTo;
  Arguments Takes;
  unsigned Version;
  unsigned Target;
};
} // namespace

using TD = TuningDirective;
static constexpr TuningDirective TuningDirectives[] = {
    {".abi_preserve", TD::DeviceFunctions, TD::Count, 90, 80},
    {".abi_preserve_control", TD::DeviceFunctions, TD::Count, 90, 80},
    {".blocksareclusters", TD::Kernels, TD::Nothing, 90, 90},
    {".explicitcluster", TD::Kernels, TD::Nothing, 78, 90},
    {".language", TD::Both, TD::Languages, 93, 0},
    {".maxclusterrank", TD::Kernels, TD::Count, 78, 90},
    {".maxnctapersm", TD::Kernels, TD::Count, 13, 0},
    {".maxnreg", TD::Kernels, TD::Count, 13, 0},
    {".maxntid", TD::Kernels, TD::Extents, 13, 0},
    {".minnctapersm", TD::Kernels, TD::Count, 20, 0},
    {".minperctamemory", TD::Kernels, TD::Count, 94, 80},
    {".noreturn", TD::DeviceFunctions, TD::Nothing, 64, 30},
    {".pragma", TD::Both, TD::Strings, 20, 0},
    {".reqnctapercluster", TD::Kernels, TD::Extents, 78, 90},
    {".reqntid", TD::Kernels, TD::Extents, 21, 0},
};

bool haveSameSignature(const Function &A, const Function &B) {
  auto Same = [](const Variable *V, const Variable *W) {
    return V->StateSpace == W->StateSpace && V->Size == W->Size &&
           V->VectorWidth == W->VectorWidth &&
           V->Dimensions.size() == W->Dimensions.size() &&
           bitsOf(V->ElementType) == bitsOf(W->ElementType);
  };
  return A.IsKernel == B.IsKernel &&
         std::ranges::equal(A.Results, B.Results, Same) &&
         std::ranges::equal(A.Parameters, B.Parameters, Same);
}

bool Parser::parseFunction(Linkage Link) {
  if (Link == Linkage::Common)
    return error(Tok.loc(), "only '.global' variables can be '.common'");
  Function &F = *new (M.FunctionAllocator.Allocate()) Function;
  F.Link = Link;
  F.IsKernel = Tok.Text == ".entry";
  advance();
  if (!parseAttributes(F) || !parseSignature(F, /*IsPrototype=*/false))
    return false;

  if (!Tok.is(Token::LBrace)) {
    // Old compilers end a declaration with nothing at all.
    if (!accept(Token::Semicolon) && M.Version >= 30)
      return expected("'{' or ';'");
    return declareGlobal(F, /*IsDefinition=*/false);
  }

  if (Current)
    return error(F.Loc, "'" + F.Name + "' is defined inside '" + Current->Name +
                            "'; is a '}' missing?");
  if (Link == Linkage::Extern)
    return error(F.Loc,
                 "'" + F.Name + "' is '.extern', so it has no body here");
  if (!declareGlobal(F, /*IsDefinition=*/true))
    return false;
  F.HasBody = true;
  LastDefinition.advanceTo(F.Loc);
  F.Line = LastDefinition;
  return parseAndSummarizeBody(F);
}

bool Parser::parseSignature(Function &F, bool IsPrototype) {
  F.Parent = &M;
  if (!F.IsKernel && !parseParameters(F, F.Results))
    return false;
  F.Name = Tok.Text;
  F.Loc = Tok.loc();
  if (!(IsPrototype && accept(Token::Underscore)) &&
      !expect(Token::Identifier, IsPrototype ? "'_'" : "a function's name"))
    return false;
  if (!parseParameters(F, F.Parameters))
    return false;

  for (const Variable *V : concat<Variable *const>(F.Results, F.Parameters))
    if (!V->Size &&
        (F.IsKernel || F.Parameters.empty() || V != F.Parameters.back()))
      return error(V->Loc, "only a device function's last parameter may be an "
                           "array without a size");
  return parseTuning(F);
}

bool Parser::parseParameters(Function &F, std::vector<Variable *> &List) {
  if (!accept(Token::LParen) || accept(Token::RParen))
    return true;
  do {
    List.push_back(new (*Arena) Variable);
    if (!parseParameter(*List.back(), F))
      return false;
  } while (accept(Token::Comma));
  return expect(Token::RParen, "',' or ')'");
}

bool Parser::parseTuning(Function &F) {
  SMLoc Start = Tok.loc();
  auto IsNext = [&](const TuningDirective &D) { return D.Name == Tok.Text; };
  while (Tok.is(Token::DotWord) &&
         (M.Version >= 30 || any_of(TuningDirectives, IsNext)))
    if (!parseTuningDirective(F))
      return false;
  F.Tuning = textFrom(Start);

  if (F.NoReturn && !F.Results.empty())
    error(F.Loc, "a '.noreturn' function cannot have a result");
  if (F.MaxThreads[0] && F.RequiredThreads[0])
    error(F.Loc, "a kernel cannot have both '.maxntid' and '.reqntid'");
  return true;
}

bool Parser::parseTuningDirective(Function &F) {
  const TuningDirective *D = find_if(
      TuningDirectives, [&](const TD &D) { return D.Name == Tok.Text; });
  if (D == std::end(TuningDirectives))
    return expectedOneOf("'{' or ';'",
                         to_vector(map_range(TuningDirectives, [](const TD &D) {
                           return StringRef(D.Name);
                         })));
  if (D->AppliesTo == (F.IsKernel ? TD::DeviceFunctions : TD::Kernels))
    return error(Tok.loc(), "'" + D->Name + "' applies only to " +
                                (F.IsKernel ? "device functions" : "kernels"));
  require(Tok.loc(), "'" + D->Name + "'", D->Version, D->Target);
  advance();

  switch (D->Takes) {
  case TD::Nothing:
    F.NoReturn |= D->Name == ".noreturn";
    return true;
  case TD::Count: {
    uint64_t Count;
    if (!expectCount(Count, 0, UINT32_MAX, "a count"))
      return false;
    if (D->Name == ".minnctapersm")
      F.MinBlocks = Count;
    return true;
  }
  case TD::Extents:
    return parseExtents(D->Name == ".maxntid"   ? F.MaxThreads
                        : D->Name == ".reqntid" ? F.RequiredThreads
                                                : F.ClusterSize);
  case TD::Strings:
    return parsePragma();
  case TD::Languages:
    do {
      if (!accept(Token::String) &&
          !expect(Token::Signed, "a language's name or number"))
        return false;
    } while (accept(Token::Comma));
    return true;
  }
  llvm_unreachable("unknown kind of arguments");
}

bool Parser::parseExtents(std::array<uint32_t, 3> &Extents) {
  Extents = {1, 1, 1};
  unsigned Axis = 0;
  do {
    uint64_t Extent;
    if (!expectCount(Extent, 1, INT32_MAX, "an extent"))
      return false;
    Extents[Axis++] = Extent;
  } while (Axis != Extents.size() && accept(Token::Comma));
  return true;
}

} // namespace ptx2spv::ptx
