//===- Reflection.cpp - The reflection, as a host reads it ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Reflection.h"
#include "ptx2spv/Support/LinkageName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ptx2spv::runtime;

uint64_t Dim3::volume() const {
  return SaturatingMultiply<uint64_t>(uint64_t(X) * Y, Z);
}

std::string Dim3::str() const {
  return (Twine(X) + "," + Twine(Y) + "," + Twine(Z)).str();
}

// llvm::json finds these by argument-dependent lookup.
namespace ptx2spv::runtime {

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

static bool fromJSON(const json::Value &Value, ParameterInfo &Result,
                     json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  std::string Kind;
  if (!Object || !Object.map("name", Result.Name) ||
      !Object.map("kind", Kind) || !Object.map("size", Result.Size))
    return false;
  Result.IsPointer = Kind == "pointer";
  if (!Result.IsPointer && Kind != "value") {
    Path.field("kind").report("expected \"pointer\" or \"value\"");
    return false;
  }
  if (Result.IsPointer && Result.Size != sizeof(uint64_t)) {
    Path.field("size").report("expected 8 for a pointer");
    return false;
  }
  return true;
}

static bool fromJSON(const json::Value &Value, KernelInfo &Result,
                     json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && Object.map("name", Result.Name) &&
         Object.map("parameters", Result.Parameters) &&
         Object.map("shared_bytes", Result.SharedBytes) &&
         Object.map("dynamic_shared", Result.DynamicShared) &&
         Object.mapOptional("reads_dynamic_size", Result.ReadsDynamicSize) &&
         Object.map("private_bytes", Result.PrivateBytes) &&
         Object.map("max_block", Result.MaxBlock) &&
         Object.map("required_block", Result.RequiredBlock);
}

static bool fromJSON(const json::Value &Value, VariableInfo &Result,
                     json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && Object.map("name", Result.Name) &&
         Object.map("index", Result.Index) && Object.map("size", Result.Size);
}

static bool fromJSON(const json::Value &Value, Reflection &Result,
                     json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  int Version = 0;
  if (!Object || !Object.map("abi_version", Version))
    return false;
  if (Version != 1) {
    Path.field("abi_version").report("expected version 1");
    return false;
  }
  return Object.map("requires", Result.Requires) &&
         Object.map("kernels", Result.Kernels) &&
         Object.mapOptional("variable_kernel", Result.VariableKernel) &&
         Object.map("variables", Result.Variables);
}

} // namespace ptx2spv::runtime

Expected<Reflection> Reflection::parse(StringRef JSON) {
  JSON.consume_front("\xEF\xBB\xBF");
  return json::parse<Reflection>(JSON, "reflection");
}

template <typename T> static std::string listNames(const std::vector<T> &All) {
  std::string Result;
  for (const T &Entry : All)
    Result += "\n  " + Entry.Name;
  return All.empty() ? " none" : ":" + Result;
}

template <typename T>
static Expected<const T &> findNamed(const std::vector<T> &All, StringRef What,
                                     StringRef Name) {
  for (const std::string &Spelling : {Name.str(), ptx2spv::linkageName(Name)})
    for (const T &Entry : All)
      if (Entry.Name == Spelling)
        return Entry;
  return createStringError("no " + What + " is named '" + Name +
                           "'; the module has" + listNames(All));
}

Expected<const KernelInfo &> Reflection::kernel(StringRef Name) const {
  if (!Name.empty())
    return findNamed(Kernels, "kernel", Name);
  if (Kernels.size() == 1)
    return Kernels.front();
  return createStringError("name the kernel to run; the module has" +
                           listNames(Kernels));
}

Expected<const VariableInfo &> Reflection::variable(StringRef Name) const {
  return findNamed(Variables, "variable", Name);
}

bool Reflection::hasVariable(StringRef Name) const {
  return any_of(Variables,
                [&](const VariableInfo &V) { return V.Name == Name; });
}

Error Reflection::checkWrite(StringRef Name, uint64_t Bytes) const {
  Expected<const VariableInfo &> Variable = variable(Name);
  if (!Variable)
    return Variable.takeError();
  if (Bytes > Variable->Size)
    return createStringError("'" + Name + "' has " + Twine(Variable->Size) +
                             " bytes, but was given " + Twine(Bytes));
  return Error::success();
}
