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
#include "llvm/Support/JSON.h"
#include <tuple>

using namespace llvm;
using namespace ptx2spv;

namespace {
/// A key of a JSON object. An optional one is left out if its member is empty.
template <typename RecordT, typename T, bool IsOptional> struct Field {
  StringLiteral Key;
  T RecordT::*Member;

  void write(json::OStream &J, const RecordT &Record) const;
  bool read(json::ObjectMapper &Object, RecordT &Record) const {
    return IsOptional ? Object.mapOptional(Key, Record.*Member)
                      : Object.map(Key, Record.*Member);
  }
};
} // namespace

template <typename RecordT, typename T>
static auto field(StringLiteral Key, T RecordT::*Member) {
  return Field<RecordT, T, /*IsOptional=*/false>{Key, Member};
}

template <typename RecordT, typename T>
static auto optionalField(StringLiteral Key, T RecordT::*Member) {
  return Field<RecordT, T, /*IsOptional=*/true>{Key, Member};
}

static auto fieldsOf(const ParameterInfo &) {
  return std::tuple(field("name", &ParameterInfo::Name),
                    field("kind", &ParameterInfo::Kind),
                    field("size", &ParameterInfo::Size));
}

static auto fieldsOf(const KernelInfo &) {
  return std::tuple(
      field("name", &KernelInfo::Name),
      field("parameters", &KernelInfo::Parameters),
      field("shared_bytes", &KernelInfo::SharedBytes),
      field("dynamic_shared", &KernelInfo::DynamicShared),
      optionalField("reads_dynamic_size", &KernelInfo::ReadsDynamicSize),
      field("private_bytes", &KernelInfo::PrivateBytes),
      optionalField("max_block", &KernelInfo::MaxBlock),
      optionalField("required_block", &KernelInfo::RequiredBlock),
      optionalField("min_blocks", &KernelInfo::MinBlocks),
      optionalField("threads", &KernelInfo::Threads),
      optionalField("threads_reason", &KernelInfo::ThreadsReason),
      field("emulated", &KernelInfo::Emulated));
}

static auto fieldsOf(const VariableInfo &) {
  return std::tuple(field("name", &VariableInfo::Name),
                    field("index", &VariableInfo::Index),
                    field("size", &VariableInfo::Size),
                    optionalField("managed", &VariableInfo::IsManaged));
}

static auto fieldsOf(const SkippedKernel &) {
  return std::tuple(field("name", &SkippedKernel::Name),
                    field("reason", &SkippedKernel::Reason));
}

static auto fieldsOf(const Reflection &) {
  return std::tuple(
      field("requires", &Reflection::Requires),
      field("kernels", &Reflection::Kernels),
      optionalField("variable_kernel", &Reflection::VariableKernel),
      field("variables", &Reflection::Variables),
      field("skipped", &Reflection::Skipped));
}

template <typename T>
concept HasFields = requires(const T &Record) { fieldsOf(Record); };

static constexpr StringLiteral VersionKey = "abi_version";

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

template <typename RecordT, typename T, bool IsOptional>
void Field<RecordT, T, IsOptional>::write(json::OStream &J,
                                          const RecordT &Record) const {
  if constexpr (IsOptional)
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
    J.attribute(VersionKey, ABIVersion);
    writeFields(J, *this);
  });
  OS << '\n';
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
  if (Version != Reflection::ABIVersion) {
    static_assert(Reflection::ABIVersion == 1, "report() takes only a literal");
    Path.field(VersionKey).report("expected version 1");
    return false;
  }
  return readFields(Value, Result, Path);
}

} // namespace ptx2spv

Expected<Reflection> Reflection::parse(StringRef JSON) {
  JSON.consume_front("\xEF\xBB\xBF");
  return json::parse<Reflection>(JSON, "reflection");
}
