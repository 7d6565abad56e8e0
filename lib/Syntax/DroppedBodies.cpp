//===- DroppedBodies.cpp - Checking a body now, and reading it later ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A dropped body remembers the module's symbols that it names. They are all the
// scope that it needs to be read again, so no table is shared between threads.
//
//===----------------------------------------------------------------------===//

#include "BodySummary.h"
#include "ParserImpl.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

namespace ptx2spv::ptx {

static void swapBodies(Function &A, Function &B) {
  A.Registers.swap(B.Registers);
  A.Labels.swap(B.Labels);
  A.Instructions.swap(B.Instructions);
  A.SourcePositions.swap(B.SourcePositions);
  A.Directives.swap(B.Directives);
}

static void clearBody(Function &F) {
  F.Registers.clear();
  F.Labels.clear();
  F.Instructions.clear();
  F.SourcePositions.clear();
  F.Directives.clear();
}

void Parser::noteMention(const Symbol &S) {
  const auto *V = dyn_cast<Variable>(&S);
  if (Current && (!V || !V->InFunction || V->StateSpace == Space::Global ||
                  V->StateSpace == Space::Const))
    Mentions.insert(&S);
}

bool Parser::parseAndSummarizeBody(Function &F) {
  // The oldest kernels declare their parameters in their bodies.
  bool MayDrop = Policy == Bodies::Drop && M.Version >= 14;
  SMLoc Open = Tok.loc();
  Mentions.clear();
  FunctionAddresses = 0;
  MustKeepBody = false;
  if (MayDrop) {
    Arena = &BodyArena;
    swapBodies(F, Spare);
  }
  bool Parsed = parseBody(F);
  Arena = &M.Allocator;

  F.InstructionCount = F.Instructions.size();
  F.Mentions = keep(Mentions.getArrayRef());
  BodySummary Summary;
  if (Parsed && !errorCount()) {
    if (FunctionAddresses)
      Summary.addFunctionAddresses(F);
    Summary.addLiterals(F);
    F.UsesConstAddress = usesConstAddress(F);
  }
  F.Escapes = keep(Summary.Escapes.getArrayRef());
  F.IndirectCalls = keep<uint64_t>(Summary.IndirectCalls);
  if (!MayDrop)
    return Parsed;

  if (MustKeepBody || M.Addresses32.isValid()) {
    // The spare vectors may be far larger than this body needs.
    F.Instructions.shrink_to_fit();
    M.BodyAllocators.push_back(std::move(BodyArena));
    BodyArena = {};
    return Parsed;
  }
  F.DroppedBody = textFrom(Open);
  F.DroppedTarget = {M.Target, M.TargetSuffix};
  clearBody(F);
  swapBodies(F, Spare);
  BodyArena.Reset();
  return Parsed;
}

bool Parser::parseAgain(Function &F) {
  M.Version = F.Parent->Version;
  std::tie(M.Target, M.TargetSuffix) = F.DroppedTarget;
  M.MapsF64ToF32 = F.Parent->MapsF64ToF32;
  M.IndependentSamplers = F.Parent->IndependentSamplers;
  HasAddressSize = true;
  ExpandedNames = 0;
  Mentions.clear();

  Names = Scopes();
  for (const Symbol *S : F.Mentions) {
    Binding B{Binding::Kind::Symbol};
    B.Name = S->Name;
    // Only module-scope statements change a symbol that is already bound.
    B.Target = const_cast<Symbol *>(S);
    Names.declare(B);
  }
  Lex = Lexer(F.DroppedBody);
  Lex.lex(Tok);
  F.Instructions.reserve(F.InstructionCount);
  return parseBody(F) && !errorCount();
}

struct BodyReader::State {
  /// Takes the warnings, which were given the first time.
  DiagnosticEngine Unheard;
  Module Storage;
  Parser Reader{"", Storage, Unheard, Bodies::Keep};
};

BodyReader::BodyReader() = default;
BodyReader::~BodyReader() = default;

const Function *BodyReader::read(const Function &F) {
  if (F.DroppedBody.empty())
    return &F;
  if (!Reader)
    Reader = std::make_unique<State>();
  auto &Copy = *new (Reader->Storage.FunctionAllocator.Allocate()) Function(F);
  return Reader->Reader.parseAgain(Copy) ? &Copy : nullptr;
}

} // namespace ptx2spv::ptx
