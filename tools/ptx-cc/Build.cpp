//===- Build.cpp - The commands that make a product -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Left to itself, Clang's driver runs ptxas and fatbinary between the two sides
// of a .cu file. So we run each side alone, and wrap the PTX ourselves:
//
//   a.cu -> Clang for the device -> PTX -> fatbin -> Clang for the host -> a.o
//
//===----------------------------------------------------------------------===//

#include "Build.h"
#include "ptx2spv/Image/Image.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cc;

char CommandFailed::ID;

static Arguments concatenate(std::initializer_list<Arguments> Parts) {
  Arguments All;
  for (const Arguments &Part : Parts)
    append_range(All, Part);
  return All;
}

namespace {
class Builder {
public:
  Builder(const Request &R, const Installation &Tools) : R(R), Tools(Tools) {}
  ~Builder() {
    for (const std::string &Path : Temporaries)
      sys::fs::remove(Path);
  }

  Error compileEach();
  Error linkDevice();
  Error linkProgram();

private:
  Expected<std::string> temporary(StringRef Extension);
  Error run(const Arguments &Command);
  Error runClang(const Arguments &Options);
  Arguments sourceOptions(const Source &S) const;
  std::string outputOf(const Source &S) const;

  Error makePTX(const Source &S, const std::string &Path);
  Error makeFatbin(const Source &S, const std::string &Path);
  Error makeObject(const Source &S, const std::string &Path);
  Error runHostSide(const Source &S, const std::string &Path, Arguments Extra);

  const Request &R;
  const Installation &Tools;
  std::vector<std::string> Temporaries;
};
} // namespace

Expected<std::string> Builder::temporary(StringRef Extension) {
  SmallString<128> Path;
  if (std::error_code EC =
          sys::fs::createTemporaryFile("ptx-cc", Extension, Path))
    return createStringError("cannot make a temporary file: " + EC.message());
  sys::RemoveFileOnSignal(Path);
  return Temporaries.emplace_back(Path);
}

Error Builder::run(const Arguments &Command) {
  SmallVector<StringRef> Words(Command.begin(), Command.end());
  if (R.Verbose) {
    interleave(
        Words, errs(),
        [](StringRef Word) { sys::printArg(errs(), Word, /*Quote=*/false); },
        " ");
    errs() << '\n';
  }
  std::string Problem;
  int Status =
      sys::ExecuteAndWait(Words[0], Words, std::nullopt, {}, 0, 0, &Problem);
  if (Status < 0)
    return createStringError(Words[0] + ": " + Problem);
  return Status ? make_error<CommandFailed>(Status) : Error::success();
}

Error Builder::runClang(const Arguments &Options) {
  return run(concatenate({{Tools.Clang, "--driver-mode=g++"}, Options}));
}

Arguments Builder::sourceOptions(const Source &S) const {
  Arguments Headers = {"-I", Tools.Headers};
  if (S.Lang == Language::C)
    return concatenate({Headers, R.Common, R.C, {"-x", "c", S.Path}});
  if (S.Lang == Language::CXX)
    return concatenate({Headers, R.Common, R.CXX, {"-x", "c++", S.Path}});

  // This tells the file's static kernels and variables from those of any other
  // compilation, and is the same in each build. Clang's driver would give it
  // to the device's side alone.
  SmallString<128> Identity(outputOf(S));
  sys::fs::make_absolute(Identity);
  Identity += ":" + S.Path;
  return concatenate(
      {Headers,
       // The version of the toolkit decides which calls a launch makes.
       {"--cuda-path=/nonexistent", "-nocudainc", "-nocudalib", "-Xclang",
        "-target-sdk-version=12.0", "--offload-arch=" + R.Target,
        "--cuda-feature=+ptx85", "-fuse-cuid=none", "-Xclang",
        ("-cuid=" + Identity).str(), "-fpass-plugin=" + Tools.Plugin,
        "-D__PTX_CC__", "-Wno-unused-command-line-argument", "-include",
        Tools.Headers + "/cuda_runtime.h"},
       R.Common,
       R.CXX,
       R.CUDA,
       {"-x", "cuda", S.Path}});
}

Error Builder::makePTX(const Source &S, const std::string &Path) {
  return runClang(concatenate({{"--cuda-device-only", "-S", "-O3", "-o", Path},
                               R.Device,
                               sourceOptions(S)}));
}

Error Builder::makeFatbin(const Source &S, const std::string &Path) {
  Expected<std::string> PTXPath = temporary("ptx");
  if (!PTXPath)
    return PTXPath.takeError();
  if (Error E = makePTX(S, *PTXPath))
    return E;
  ErrorOr<std::unique_ptr<MemoryBuffer>> PTX = MemoryBuffer::getFile(*PTXPath);
  if (!PTX)
    return createFileError(*PTXPath, PTX.getError());
  return writeFiles(OutputFile{Path, image::writeFatbin((*PTX)->getBuffer())});
}

Error Builder::runHostSide(const Source &S, const std::string &Path,
                           Arguments Extra) {
  // For CUDA, Clang would fuse the host's arithmetic across statements too.
  if (S.Lang == Language::CUDA)
    append_range(Extra, Arguments{"--cuda-host-only", "-ffp-contract=on"});
  return runClang(concatenate({Extra, {"-o", Path}, R.Host, sourceOptions(S)}));
}

Error Builder::makeObject(const Source &S, const std::string &Path) {
  if (S.Lang != Language::CUDA)
    return runHostSide(S, Path, {"-c"});
  Expected<std::string> Fatbin = temporary("fatbin");
  if (!Fatbin)
    return Fatbin.takeError();
  if (Error E = makeFatbin(S, *Fatbin))
    return E;
  return runHostSide(
      S, Path,
      {"-c", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", *Fatbin});
}

std::string Builder::outputOf(const Source &S) const {
  if (!R.Output.empty())
    return R.Output;
  if (R.Goal == Product::Text)
    return "-";
  return sys::path::stem(S.Path).str() + (R.Goal == Product::PTX ? ".ptx"
                                          : R.Goal == Product::Fatbin
                                              ? ".fatbin"
                                              : ".o");
}

Error Builder::compileEach() {
  if (R.Sources.empty())
    return createStringError("no source files");
  if (!R.Output.empty() && R.Sources.size() > 1)
    return createStringError("-o names one file, but there are " +
                             Twine(R.Sources.size()) + " to write");
  for (const Source &S : R.Sources) {
    if ((R.Goal == Product::PTX || R.Goal == Product::Fatbin) &&
        S.Lang != Language::CUDA)
      return createStringError("'" + S.Path +
                               "' has no device code; add -x cu if it is CUDA");
    std::string Path = outputOf(S);
    if (Error E = R.Goal == Product::Text     ? runHostSide(S, Path, {})
                  : R.Goal == Product::PTX    ? makePTX(S, Path)
                  : R.Goal == Product::Fatbin ? makeFatbin(S, Path)
                                              : makeObject(S, Path))
      return E;
  }
  return Error::success();
}

/// Device code is linked when the program loads it. Makefiles that have this
/// step need only an object to pass on.
Error Builder::linkDevice() {
  if (!R.Sources.empty())
    return createStringError("-dlink takes objects; compile '" +
                             R.Sources[0].Path + "' with -dc");
  return runClang({"-c", "-x", "c++", "/dev/null", "-o",
                   R.Output.empty() ? "a_dlink.o" : R.Output});
}

Error Builder::linkProgram() {
  if (R.Link.empty())
    return createStringError("no input files");
  Arguments Inputs = R.Link;
  for (const Source &S : R.Sources) {
    std::string &Object = Inputs[S.LinkPosition];
    if (Error E = temporary("o").moveInto(Object))
      return E;
    if (Error E = makeObject(S, Object))
      return E;
  }

  std::string Program = R.Output.empty() ? "a.out" : R.Output;
  if (R.Run && R.Output.empty())
    if (Error E = temporary("out").moveInto(Program))
      return E;
  // Our libraries know where their own dependencies are. A linker that has a
  // sysroot, as conda's does, would not find those.
  Arguments Paths = {"-L", Tools.Libraries, "-Wl,--allow-shlib-undefined"};
  for (const std::string &Folder : {Tools.Libraries, Tools.CXXLibrary})
    if (!Folder.empty())
      append_range(Paths, Arguments{"-Xlinker", "-rpath", "-Xlinker", Folder});
  if (Error E = runClang(
          concatenate({{"-Wno-unused-command-line-argument", "-o", Program},
                       Paths,
                       R.Common,
                       R.Host,
                       Inputs,
                       {"-l:libcudart.so.13", "-pthread"}})))
    return E;
  return R.Run ? run(concatenate({{Program}, R.RunArguments}))
               : Error::success();
}

Error cc::build(const Request &R, const Installation &Tools) {
  Arguments Sources;
  for (const Source &S : R.Sources)
    Sources.push_back(S.Path);
  if (!R.Output.empty())
    if (Error E = checkOutputs(Sources, R.Output))
      return E;

  Builder B(R, Tools);
  if (R.Goal == Product::Program)
    return B.linkProgram();
  return R.Goal == Product::DeviceLink ? B.linkDevice() : B.compileEach();
}
