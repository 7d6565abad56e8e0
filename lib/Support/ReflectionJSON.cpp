//===- ReflectionJSON.cpp - The reflection as JSON ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// fieldsOf() lists the keys of each object, in the order in which they are
// written. Reading uses the same lists, and passes over keys that they lack.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Reflection.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <tuple>

using namespace llvm;
using namespace ptx2spv;

namespace {
enum class Presence { Required, Optional };

/// A key of a JSON object. An optional one is left out if its member is empty.
template <typename RecordT, typename T, Presence Kind> struct Field {
  StringLiteral Key;
  T RecordT::*Member;

  void write(json::OStream &J, const RecordT &Record) const;
  bool read(json::ObjectMapper &Object, RecordT &Record) const {
    return Kind == Presence::Required ? Object.map(Key, Record.*Member)
                                      : Object.mapOptional(Key, Record.*Member);
  }
};
} // namespace

template <typename RecordT, typename T>
static auto field(StringLiteral Key, T RecordT::*Member) {
  return Field<RecordT, T, Presence::Required>{Key, Member};
}

template <typename RecordT, typename T>
static auto optionalField(StringLiteral Key, T RecordT::*Member) {
  return Field<RecordT, T, Presence::Optional>{Key, Member};
}

static auto fieldsOf(const ParameterInfo &) {
  return std::tuple(field("name", &ParameterInfo::Name),
                    field("kind", &ParameterInfo::Kind),
                    field("size", &ParameterInfo::Size),
                    optionalField("offset", &ParameterInfo::Offset),
                    optionalField("alignment", &ParameterInfo::Alignment));
}

static auto fieldsOf(const SourceLine &) {
  return std::tuple(field("file", &SourceLine::File),
                    field("line", &SourceLine::Line),
                    field("column", &SourceLine::Column));
}

static auto fieldsOf(const CheckedObject &) {
  return std::tuple(field("kind", &CheckedObject::Is),
                    optionalField("name", &CheckedObject::Name),
                    optionalField("index", &CheckedObject::Index),
                    optionalField("size", &CheckedObject::Size));
}

static auto fieldsOf(const CheckSite &) {
  return std::tuple(field("lines", &CheckSite::Lines),
                    optionalField("in_ptx", &CheckSite::IsInPTX),
                    field("action", &CheckSite::Action),
                    field("bytes", &CheckSite::Bytes),
                    field("alignment", &CheckSite::Alignment),
                    optionalField("object", &CheckSite::Object),
                    optionalField("followers", &CheckSite::Followers),
                    optionalField("offset", &CheckSite::Offset));
}

static auto fieldsOf(const CheckInfo &) {
  return std::tuple(field("sites", &CheckInfo::Sites),
                    field("extents", &CheckInfo::Extents),
                    field("watched", &CheckInfo::Watched),
                    field("cell_shift", &CheckInfo::CellShift));
}

static auto fieldsOf(const KernelInfo &) {
  return std::tuple(
      field("name", &KernelInfo::Name),
      field("parameters", &KernelInfo::Parameters),
      optionalField("hidden", &KernelInfo::Hidden),
      optionalField("stored_pointers", &KernelInfo::StoredPointers),
      field("shared_bytes", &KernelInfo::SharedBytes),
      optionalField("declared_shared_bytes", &KernelInfo::DeclaredSharedBytes),
      field("dynamic_shared", &KernelInfo::DynamicShared),
      optionalField("shared_in_buffer", &KernelInfo::SharedInBuffer),
      optionalField("reads_dynamic_size", &KernelInfo::ReadsDynamicSize),
      field("private_bytes", &KernelInfo::PrivateBytes),
      optionalField("max_block", &KernelInfo::MaxBlock),
      optionalField("required_block", &KernelInfo::RequiredBlock),
      optionalField("work_group", &KernelInfo::WorkGroup),
      optionalField("min_blocks", &KernelInfo::MinBlocks),
      optionalField("cluster", &KernelInfo::Cluster),
      optionalField("waits_for", &KernelInfo::WaitsFor),
      optionalField("looks_back", &KernelInfo::LooksBack),
      optionalField("needs_runtime", &KernelInfo::NeedsRuntime),
      optionalField("resident", &KernelInfo::Resident),
      optionalField("threads", &KernelInfo::Threads),
      optionalField("threads_reason", &KernelInfo::ThreadsReason),
      field("emulated", &KernelInfo::Emulated),
      optionalField("checks", &KernelInfo::Checks));
}

static auto fieldsOf(const VariableInfo &) {
  return std::tuple(field("name", &VariableInfo::Name),
                    field("index", &VariableInfo::Index),
                    field("size", &VariableInfo::Size),
                    optionalField("managed", &VariableInfo::IsManaged),
                    optionalField("offset", &VariableInfo::Offset));
}

static auto fieldsOf(const ContextData &) {
  return std::tuple(field("offset", &ContextData::Offset),
                    field("bytes", &ContextData::Bytes));
}

static auto fieldsOf(const ContextAddress &) {
  return std::tuple(field("offset", &ContextAddress::Offset),
                    field("target", &ContextAddress::Target),
                    optionalField("first_byte", &ContextAddress::FirstByte),
                    optionalField("size", &ContextAddress::Size));
}

static auto fieldsOf(const ContextInfo &) {
  return std::tuple(field("size", &ContextInfo::Size),
                    field("alignment", &ContextInfo::Alignment),
                    field("data", &ContextInfo::Data),
                    field("addresses", &ContextInfo::Addresses),
                    optionalField("heap_map", &ContextInfo::HeapMap),
                    optionalField("heap", &ContextInfo::Heap));
}

static auto fieldsOf(const SkippedKernel &) {
  return std::tuple(field("name", &SkippedKernel::Name),
                    field("reason", &SkippedKernel::Reason));
}

static auto fieldsOf(const Reflection &) {
  return std::tuple(
      optionalField("target", &Reflection::Target),
      field("requires", &Reflection::Requires),
      field("kernels", &Reflection::Kernels),
      optionalField("variable_kernel", &Reflection::VariableKernel),
      field("variables", &Reflection::Variables),
      optionalField("constant_bytes", &Reflection::ConstantBytes),
      optionalField("context", &Reflection::Context),
      field("skipped", &Reflection::Skipped));
}

template <typename T>
concept HasFields = requires(const T &Record) { fieldsOf(Record); };

static constexpr StringLiteral VersionKey = "abi_version";

static int versionOf(const Reflection &Info) {
  return Info.Context ? Reflection::ContextVersion : Reflection::PlainVersion;
}

static StringRef spelling(ParameterKind Kind) {
  return Kind == ParameterKind::Pointer ? "pointer" : "value";
}

// Writing.

static void writeFields(json::OStream &J, const HasFields auto &Record) {
  std::apply([&](auto... Fields) { (Fields.write(J, Record), ...); },
             fieldsOf(Record));
}

static void writeValue(json::OStream &J, std::integral auto N) { J.value(N); }

/// Names in LLVM IR may be any bytes.
static void writeValue(json::OStream &J, StringRef Bytes) {
  J.value(json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes));
}

static void writeValue(json::OStream &J, ParameterKind Kind) {
  J.value(spelling(Kind));
}

static void writeValue(json::OStream &J, CheckedObject::Kind Kind) {
  J.value(int(Kind));
}

static void writeValue(json::OStream &J, HiddenArgument Argument) {
  J.value(HiddenNames[size_t(Argument)]);
}

static void writeValue(json::OStream &J, const std::vector<uint8_t> &Bytes) {
  J.value(toHex(Bytes, /*LowerCase=*/true));
}

static void writeValue(json::OStream &J, Dim3 Extent) {
  J.value({Extent.X, Extent.Y, Extent.Z});
}

static void writeValue(json::OStream &J, const HasFields auto &Record) {
  J.object([&] { writeFields(J, Record); });
}

template <typename T>
static void writeValue(json::OStream &J, const std::optional<T> &Present) {
  writeValue(J, *Present);
}

template <typename T>
static void writeValue(json::OStream &J, const std::vector<T> &Elements) {
  J.array([&] {
    for (const T &Element : Elements)
      writeValue(J, Element);
  });
}

template <typename RecordT, typename T, Presence Kind>
void Field<RecordT, T, Kind>::write(json::OStream &J,
                                    const RecordT &Record) const {
  if constexpr (Kind == Presence::Optional)
    if (Record.*Member == T())
      return;
  J.attributeBegin(Key);
  writeValue(J, Record.*Member);
  J.attributeEnd();
}

std::string Reflection::str() const {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    J.attribute(VersionKey, versionOf(*this));
    writeFields(J, *this);
  });
  OS << '\n';
  return Text;
}

std::string CheckInfo::str() const {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS);
  writeValue(J, *this);
  return Text;
}

// Reading. llvm::json finds fromJSON() by argument-dependent lookup.

static bool readFields(const json::Value &Value, HasFields auto &Record,
                       json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && std::apply(
                       [&](auto... Fields) {
                         return (Fields.read(Object, Record) && ...);
                       },
                       fieldsOf(Record));
}

namespace ptx2spv {

static bool fromJSON(const json::Value &Value, HasFields auto &Record,
                     json::Path Path) {
  return readFields(Value, Record, Path);
}

static bool fromJSON(const json::Value &Value, Dim3 &Result, json::Path Path) {
  std::vector<uint64_t> Extents;
  if (!json::fromJSON(Value, Extents, Path))
    return false;
  if (Extents.size() != 3 || !all_of(Extents, isUInt<32>)) {
    Path.report("expected three extents");
    return false;
  }
  Result = {uint32_t(Extents[0]), uint32_t(Extents[1]), uint32_t(Extents[2])};
  return true;
}

static bool fromJSON(const json::Value &Value, ParameterKind &Result,
                     json::Path Path) {
  for (ParameterKind Kind : {ParameterKind::Pointer, ParameterKind::Value})
    if (Value.getAsString() == spelling(Kind)) {
      Result = Kind;
      return true;
    }
  Path.report("expected \"pointer\" or \"value\"");
  return false;
}

static bool fromJSON(const json::Value &Value, CheckedObject::Kind &Result,
                     json::Path Path) {
  int Number = 0;
  if (!json::fromJSON(Value, Number, Path))
    return false;
  Result = CheckedObject::Kind(Number);
  return true;
}

static bool fromJSON(const json::Value &Value, HiddenArgument &Result,
                     json::Path Path) {
  const StringLiteral *Name = find(HiddenNames, Value.getAsString());
  if (Name == std::end(HiddenNames)) {
    Path.report("expected a hidden argument that this release knows");
    return false;
  }
  Result = HiddenArgument(Name - HiddenNames);
  return true;
}

static bool fromJSON(const json::Value &Value, ContextData &Result,
                     json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  std::string Digits, Bytes;
  if (!Object || !Object.map("offset", Result.Offset) ||
      !Object.map("bytes", Digits))
    return false;
  if (Digits.size() % 2 || !tryGetFromHex(Digits, Bytes)) {
    Path.field("bytes").report("expected two hex digits for each byte");
    return false;
  }
  Result.Bytes.assign(Bytes.begin(), Bytes.end());
  return true;
}

/// Whether all that \p Info places in a context is inside it.
static bool fitsContext(const Reflection &Info) {
  if (!Info.Context)
    return all_of(Info.Kernels, [](auto &K) { return K.Hidden.empty(); });
  auto Fits = [&](uint64_t Offset, uint64_t Bytes) {
    return SaturatingAdd(Offset, Bytes) <= Info.Context->Size;
  };
  return isPowerOf2_64(Info.Context->Alignment) &&
         all_of(Info.Variables,
                [&](auto &V) { return V.Offset && Fits(*V.Offset, V.Size); }) &&
         all_of(Info.Context->Data,
                [&](auto &D) { return Fits(D.Offset, D.Bytes.size()); }) &&
         all_of(Info.Context->Addresses, [&](auto &A) {
           return Fits(A.Offset, A.size()) &&
                  SaturatingAdd(A.FirstByte, A.size()) <= sizeof(uint64_t);
         });
}

static bool fromJSON(const json::Value &Value, ParameterInfo &Result,
                     json::Path Path) {
  if (!readFields(Value, Result, Path))
    return false;
  if (Result.isPointer() && Result.Size != sizeof(uint64_t)) {
    Path.field("size").report("expected 8 for a pointer");
    return false;
  }
  return true;
}

static bool fromJSON(const json::Value &Value, Reflection &Result,
                     json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  int Version = 0;
  if (!Object || !Object.map(VersionKey, Version))
    return false;
  if (Version != Reflection::PlainVersion &&
      Version != Reflection::ContextVersion) {
    Path.field(VersionKey).report("expected version 1 or 2");
    return false;
  }
  if (!readFields(Value, Result, Path))
    return false;
  if (Version != versionOf(Result) || !fitsContext(Result)) {
    Path.field("context").report(
        "expected a context that holds all that is placed in it, in version 2 "
        "and only there");
    return false;
  }
  return true;
}

} // namespace ptx2spv

Expected<Reflection> Reflection::parse(StringRef JSON) {
  JSON.consume_front("\xEF\xBB\xBF");
  return json::parse<Reflection>(JSON, "reflection");
}

Expected<CheckInfo> CheckInfo::parse(StringRef JSON) {
  return json::parse<CheckInfo>(JSON, "checks");
}
