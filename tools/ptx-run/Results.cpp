//===- Results.cpp - The buffers after a launch ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Results.h"
#include "NumPy.h"
#include "Textures.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ptx2spv;
using runtime::Buffer;

static std::string resultPath(StringRef Folder, const HostValue &Value) {
  return (Folder + "/" + Value.ResultName + ".npy").str();
}

Error ptx2spv::prepareResults(ArrayRef<HostValue> Values, StringRef Folder,
                              ArrayRef<std::string> Inputs) {
  std::vector<std::string> Outputs = {"-"};
  if (!Folder.empty()) {
    if (std::error_code Code = sys::fs::create_directories(Folder))
      return createFileError(Folder, Code);
    for (const HostValue &Value : Values)
      if (!Value.ResultName.empty())
        Outputs.push_back(resultPath(Folder, Value));
  }
  return checkOutputs(Inputs, Outputs);
}

static Error
forEachResult(ArrayRef<HostValue> Values, ArrayRef<Buffer> Buffers,
              function_ref<void(size_t Index, StringRef Bytes)> Visit) {
  for (auto [Index, Value, Memory] : enumerate(Values, Buffers)) {
    if (Value.ResultName.empty())
      continue;
    Expected<std::vector<char>> Bytes = Memory.read();
    if (!Bytes)
      return Bytes.takeError();
    StringRef Read(Bytes->data(), Bytes->size());
    if (Value.Texture)
      Visit(Index, trimRows(Value, Read));
    else
      Visit(Index, Read);
  }
  return Error::success();
}

Error ptx2spv::flushKernelOutput() {
  // The stream remembers an earlier failure, but not its cause.
  if (fflush(stdout) || ferror(stdout))
    return createStringError(
        "what the kernel printed could not be written to standard output");
  return Error::success();
}

Error ptx2spv::printResults(ArrayRef<HostValue> Values,
                            ArrayRef<Buffer> Buffers, bool Hex) {
  auto Print = [&](size_t Index, StringRef Bytes) {
    outs() << Values[Index].ResultName << ':';
    printElements(outs(), Values[Index].Type, Bytes, Hex);
    outs() << '\n';
  };
  if (Error E = forEachResult(Values, Buffers, Print))
    return E;
  outs().flush();
  if (std::error_code Failure = outs().error()) {
    outs().clear_error();
    return createFileError("standard output", Failure);
  }
  return Error::success();
}

Error ptx2spv::saveResults(ArrayRef<HostValue> Values, ArrayRef<Buffer> Buffers,
                           StringRef Folder) {
  std::vector<std::string> Paths(Values.size()), Arrays(Values.size());
  std::vector<OutputFile> Files;
  auto Collect = [&](size_t Index, StringRef Bytes) {
    Paths[Index] = resultPath(Folder, Values[Index]);
    raw_string_ostream OS(Arrays[Index]);
    writeNumPy(OS, Values[Index], Bytes);
    Files.push_back({Paths[Index], Arrays[Index]});
  };
  if (Error E = forEachResult(Values, Buffers, Collect))
    return E;
  return writeFiles(Files);
}
