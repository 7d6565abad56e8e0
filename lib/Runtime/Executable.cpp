//===- Executable.cpp - A translation, and what a device makes of it ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Executable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// As in "a, b and c".
static std::string listInWords(ArrayRef<StringRef> Names) {
  return join(Names.drop_back(), ", ") + (Names.size() > 1 ? " and " : "") +
         Names.back().str();
}

/// The options with which a translation would need less of \p Lacked.
static std::string suggestOptions(ArrayRef<StringRef> Lacked) {
  SmallVector<StringRef> Flags;
  if (is_contained(Lacked, capability::F32Denormals))
    Flags.push_back("--soft-denormals");
  if (is_contained(Lacked, capability::ModuleVariables) ||
      is_contained(Lacked, capability::PrintfStrings))
    Flags.push_back("--abi=context");
  return Flags.empty() ? "" : "; translate with " + listInWords(Flags);
}

Error Executable::checkDevice() const {
  SmallVector<StringRef> Lacked;
  copy_if(Info.Requires, std::back_inserter(Lacked), [&](StringRef Name) {
    return !Owner.Info.Capabilities.contains(Name);
  });
  if (!Lacked.empty())
    return fail(ErrorCode::Unsupported,
                (Info.Kernels.size() == 1 ? "'" + Info.Kernels[0].Name + "'"
                                          : "the module") +
                    " requires " + listInWords(Lacked) + ", which '" +
                    Owner.Info.Name + "' lacks" + suggestOptions(Lacked));
  if (!Info.Context)
    for (const VariableInfo &Variable : Info.Variables)
      Owner.warnIfPast(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, Variable.Size,
                       "'" + Variable.Name + "' takes");
  return Error::success();
}

/// Stands for the device, its driver, and the settings of that driver.
static std::string identify(cl_device_id Device,
                            ArrayRef<std::string> Environment) {
  std::vector<std::string> Facts = {queryText(
      clGetPlatformInfo, query<cl_platform_id>(Device, CL_DEVICE_PLATFORM),
      CL_PLATFORM_VERSION)};
  for (cl_device_info Key : {CL_DEVICE_NAME, CL_DEVICE_VERSION,
                             CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS})
    Facts.push_back(queryText(clGetDeviceInfo, Device, Key));
  for (StringRef Entry : Environment)
    for (StringRef Prefix : {"CL_CONFIG_", "IGC_", "NEO", "RUSTICL_", "POCL_"})
      if (Entry.starts_with(Prefix))
        Facts.emplace_back(Entry);
  sort(Facts);
  return join(Facts, "\n");
}

/// Null if the driver does not take it.
Executable::ProgramObject Executable::restore(StringRef Binary,
                                              const std::string &Flags) const {
  size_t Size = Binary.size();
  const unsigned char *Start = Binary.bytes_begin();
  ProgramObject Program(clCreateProgramWithBinary(
      Owner.CL.get(), 1, &Owner.Id, &Size, &Start, nullptr, nullptr));
  if (!Program || clBuildProgram(Program.get(), 1, &Owner.Id, Flags.c_str(),
                                 nullptr, nullptr))
    return nullptr;
  return Program;
}

/// Empty if the driver gives none.
std::string Executable::binary() const {
  size_t Size = 0;
  clGetProgramInfo(Built.get(), CL_PROGRAM_BINARY_SIZES, sizeof(Size), &Size,
                   nullptr);
  std::string Bytes(Size, 0);
  char *Start = Bytes.data();
  if (clGetProgramInfo(Built.get(), CL_PROGRAM_BINARIES, sizeof(char *),
                       static_cast<void *>(&Start), nullptr))
    return "";
  return Bytes;
}

Error Executable::compile(const std::string &Flags) {
  cl_int Result = CL_SUCCESS;
  const char *Start = Code.data();
  size_t Size = Code.size();
  cl_context CL = Owner.CL.get();
  ProgramObject Program(
      SourceFlags ? clCreateProgramWithSource(CL, 1, &Start, &Size, &Result)
                  : clCreateProgramWithIL(CL, Start, Size, &Result));
  if (Error E = check(Result, SourceFlags ? "clCreateProgramWithSource"
                                          : "clCreateProgramWithIL"))
    return E;
  ++Owner.Builds;
  if (Error E = check(clBuildProgram(Program.get(), 1, &Owner.Id, Flags.c_str(),
                                     nullptr, nullptr),
                      "clBuildProgram")) {
    std::string Log = queryText(clGetProgramBuildInfo, Program.get(), Owner.Id,
                                CL_PROGRAM_BUILD_LOG);
    StringRef Hint;
    if (Owner.Info.isMesa() && StringRef(Code).contains("OpenCL.DebugInfo"))
      Hint = "; Rusticl does not take the line information of -g";
    return fail(ErrorCode::DriverFailed, toString(std::move(E)) + Hint +
                                             "; the device's build log:\n" +
                                             StringRef(Log).trim());
  }
  Built = std::move(Program);
  return Error::success();
}

Error Executable::build() {
  std::string Flags = SourceFlags.value_or(
      is_contained(Info.Requires, capability::RoundedDivideSqrt)
          ? "-cl-fp32-correctly-rounded-divide-sqrt"
          : "");
  if (!Owner.Cache.isOn() || Owner.Info.CachesBuilds)
    return compile(Flags);
  std::string Key =
      digest({identify(Owner.Id, Owner.Environment), Flags, Code});
  if (std::optional<std::string> Binary = Owner.Cache.get(Key))
    Built = restore(*Binary, Flags);
  if (Built)
    return Error::success();
  if (Error E = compile(Flags))
    return E;
  if (std::string Binary = binary(); !Binary.empty())
    Owner.Cache.put(Key, Binary);
  return Error::success();
}

Expected<Executable::KernelObject>
Executable::createKernel(const std::string &Name) {
  std::scoped_lock Lock(Mutex);
  if (!Built)
    if (Error E = build())
      return E;
  Code = std::string();
  cl_int Result = CL_SUCCESS;
  KernelObject Kernel(clCreateKernel(Built.get(), Name.c_str(), &Result));
  if (Error E = check(Result, "clCreateKernel of '" + Name + "'"))
    return E;
  return Kernel;
}
