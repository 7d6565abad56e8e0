//===- Join.cpp - Many SPIR-V modules as one ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/Join.h"
#include "Binary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::binary;
using enum spv::Op;

static StringRef bytesOf(ArrayRef<uint32_t> Words) {
  return {reinterpret_cast<const char *>(Words.data()), 4 * Words.size()};
}

/// Adds one shard. An instruction is named by the position of its first word.
class SPIRVJoiner::Appender {
public:
  Appender(SPIRVJoiner &Joined, const SPIRVShard &Shard)
      : Joined(Joined), Shard(Shard), Words(Shard.Words),
        NewIds(Words[BoundWord]), Merged(Words[BoundWord]),
        IsGlobal(Words[BoundWord]) {}

  Error run();

private:
  ArrayRef<uint32_t> instruction(size_t At) const {
    return Words.slice(At, Words[At] >> 16);
  }
  uint16_t opcode(size_t At) const { return Words[At]; }
  Section sectionOf(size_t At) const;

  uint32_t renumber(uint32_t Id) {
    return NewIds[Id] ? NewIds[Id] : NewIds[Id] = Joined.Bound++;
  }
  void copy(Section To, size_t Begin, size_t End);
  void copy(Section To, size_t At) {
    copy(To, At, At + instruction(At).size());
  }
  bool isFirstOfItsKind(size_t At);
  void addSource(size_t At);
  Error addGlobal(size_t At);
  void addAnnotation(size_t At);

  SPIRVJoiner &Joined;
  const SPIRVShard &Shard;
  ArrayRef<uint32_t> Words;
  std::vector<uint32_t> NewIds;
  /// The ids that an earlier shard has defined, named and decorated.
  BitVector Merged;
  /// The ids of functions and of variables outside them.
  BitVector IsGlobal;
  DenseMap<uint32_t, StringRef> NameOf;
  DenseMap<uint32_t, SmallVector<size_t, 2>> DecorationsOf;
  std::array<std::vector<uint32_t>, SectionCount> Out;
};

SPIRVJoiner::Section SPIRVJoiner::Appender::sectionOf(size_t At) const {
  switch (opcode(At)) {
  case OpCapability:
    return Capabilities;
  case OpExtension:
    return Extensions;
  case OpExtInstImport:
    return Imports;
  case OpMemoryModel:
    return MemoryModel;
  case OpEntryPoint:
    return EntryPoints;
  case OpExecutionMode:
  case OpExecutionModeId:
    return ExecutionModes;
  case OpString:
  case OpSource:
  case OpSourceContinued:
  case OpSourceExtension:
    return Sources;
  case OpName:
  case OpMemberName:
    return Names;
  case OpModuleProcessed:
    return Processes;
  case OpDecorate:
  case OpDecorateId:
  case OpMemberDecorate:
    return Decorations;
  case OpFunction:
    return Functions;
  default:
    return Globals;
  }
}

void SPIRVJoiner::Appender::copy(Section To, size_t Begin, size_t End) {
  std::vector<uint32_t> &Copy = Out[To];
  Copy.insert(Copy.end(), Words.begin() + Begin, Words.begin() + End);
  uint32_t *Word = Copy.data() + Copy.size() - (End - Begin);
  for (size_t At = Begin; At != End; ++At, ++Word)
    if (Shard.IsId[At])
      *Word = renumber(*Word);
}

/// Looks the instruction up by its operands, its decorations and, for a
/// variable, its name. If it is known, its result takes the known id.
bool SPIRVJoiner::Appender::isFirstOfItsKind(size_t At) {
  SmallVector<uint32_t, 16> Key;
  uint32_t Result = 0;
  for (size_t Word : seq(At, At + instruction(At).size()))
    if (Shard.IsResult[Word])
      Result = Words[Word];
    else
      Key.push_back(Shard.IsId[Word] ? renumber(Words[Word]) : Words[Word]);
  for (size_t Decoration : DecorationsOf.lookup(Result))
    append_range(Key, instruction(Decoration).drop_front(2));
  StringRef Name = opcode(At) == OpVariable ? NameOf.lookup(Result) : "";

  auto [Known, IsNew] = Joined.Unique.try_emplace((bytesOf(Key) + Name).str());
  if (!Result)
    return IsNew;
  if (IsNew)
    Known->second = renumber(Result);
  NewIds[Result] = Known->second;
  Merged[Result] = !IsNew;
  return IsNew;
}

/// Consumers go by the first OpSource. Only a shard that depends on a language
/// names one, and they all name the same.
void SPIRVJoiner::Appender::addSource(size_t At) {
  if (Joined.Source.empty() || Words[At + 1] != spv::SourceLanguageUnknown)
    Joined.Source = bytesOf(instruction(At));
}

Error SPIRVJoiner::Appender::addGlobal(size_t At) {
  bool IsVariable = opcode(At) == OpVariable;
  // Each kernel has its own local memory.
  if (!(IsVariable && Words[At + 3] == spv::StorageClassWorkgroup) &&
      !isFirstOfItsKind(At))
    return Error::success();
  copy(sectionOf(At), At);
  if (!IsVariable || Words[At + 3] != spv::StorageClassCrossWorkgroup)
    return Error::success();

  uint32_t Id = Words[At + 2];
  bool IsConstant = any_of(DecorationsOf.lookup(Id), [&](size_t Decoration) {
    return Words[Decoration + 2] == spv::DecorationConstant;
  });
  if (!IsConstant && Joined.GlobalNames.contains(NameOf.lookup(Id)))
    return createStringError("the shards disagree about the variable '" +
                             NameOf.lookup(Id) + "'");
  return Error::success();
}

void SPIRVJoiner::Appender::addAnnotation(size_t At) {
  uint32_t Target = Words[At + 1];
  if (Merged[Target])
    return;
  // Consumers that look functions and variables up by name would confuse two
  // shards' copies of a helper.
  if (opcode(At) == OpName && IsGlobal[Target] &&
      !Joined.GlobalNames.insert(NameOf.lookup(Target)).second)
    return;
  copy(sectionOf(At), At);
}

Error SPIRVJoiner::Appender::run() {
  // Names and decorations come before what they describe, and entry points
  // before the variables that they list, so those wait.
  SmallVector<size_t> Annotations, Entries;
  size_t At = HeaderWords;
  for (; At < Words.size() && sectionOf(At) != Functions;
       At += instruction(At).size()) {
    Section In = sectionOf(At);
    if (opcode(At) == OpName)
      NameOf[Words[At + 1]] = bytesOf(instruction(At).drop_front(2)).data();
    if (opcode(At) == OpVariable)
      IsGlobal.set(Words[At + 2]);
    if (In == Decorations)
      DecorationsOf[Words[At + 1]].push_back(At);

    if (In == Names || In == Decorations)
      Annotations.push_back(At);
    else if (In == EntryPoints || In == ExecutionModes)
      Entries.push_back(At);
    else if (opcode(At) == OpSource)
      addSource(At);
    else if (Error E = addGlobal(At))
      return E;
  }

  copy(Functions, At, Words.size());
  for (; At < Words.size(); At += instruction(At).size())
    if (opcode(At) == OpFunction)
      IsGlobal.set(Words[At + 2]);
  for (size_t Entry : Entries)
    copy(sectionOf(Entry), Entry);
  for (size_t Annotation : Annotations)
    addAnnotation(Annotation);
  for (auto [Pieces, Piece] : zip(Joined.Sections, Out))
    Pieces.push_back(bytesOf(Piece).str());
  return Error::success();
}

Error SPIRVJoiner::append(const SPIRVShard &Shard) {
  Version = std::max(Version, Shard.Words[1]);
  Generator = Shard.Words[2];
  return Appender(*this, Shard).run();
}

std::string SPIRVJoiner::finish() && {
  Sections[Sources].push_back(std::move(Source));
  std::string Binary =
      bytesOf({spv::MagicNumber, Version, Generator, Bound, 0}).str();
  size_t Size = Binary.size();
  for (const std::vector<std::string> &Pieces : Sections)
    for (const std::string &Piece : Pieces)
      Size += Piece.size();
  Binary.reserve(Size);
  for (std::vector<std::string> &Pieces : Sections)
    for (std::string &Piece : Pieces)
      Binary += std::exchange(Piece, {});
  return Binary;
}
