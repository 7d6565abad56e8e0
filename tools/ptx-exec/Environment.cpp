//===- Environment.cpp - What ptx-exec sets for its command ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Environment.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <dlfcn.h>
#include <link.h>

using namespace llvm;
using namespace ptx2spv;

static std::string getVariable(const char *Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

void ptx2spv::setVariable(const char *Name, const Twine &Value) {
  setenv(Name, Value.str().c_str(), /*replace=*/1);
}

// Neither of these repeats an item, as ptx-exec under ptx-exec would. Nor do
// they add an empty one, which a search path takes for the current folder.

void ptx2spv::appendToVariable(const char *Name, StringRef Item,
                               char Separator) {
  std::string Old = getVariable(Name);
  if (Old.empty())
    setVariable(Name, Item);
  else if (!StringRef(Separator + Old).ends_with(Separator + Item.str()))
    setVariable(Name, Old + Separator + Item);
}

static void prependToVariable(const char *Name, StringRef Item,
                              char Separator) {
  std::string Old = getVariable(Name);
  if (Old.empty())
    setVariable(Name, Item);
  else if (!StringRef(Old + Separator).starts_with(Item.str() + Separator))
    setVariable(Name, Item + Twine(Separator) + Old);
}

static Expected<std::string> findLibraries(const char *Argv0) {
  std::string Self = sys::fs::getMainExecutable(
      Argv0, reinterpret_cast<void *>(&useOurLibraries));
  SmallString<128> Folder(sys::path::parent_path(sys::path::parent_path(Self)));
  sys::path::append(Folder, "lib", "ptx2spv-cuda");
  if (!sys::fs::is_directory(Folder))
    return createStringError("the CUDA libraries are not in '" + Folder + "'");
  if (size_t At = Folder.find_first_of(":;$\""); At != StringRef::npos)
    return createStringError("the loader and nvcc cannot search '" + Folder +
                             "', since its path has a '" + Twine(Folder[At]) +
                             "'");
  return Folder.str().str();
}

/// The OpenCL runtimes of our toolchain need its C++ library, and a process has
/// only one. The loader's hook uses it in place of any that is older.
static void offerCXXLibrary() {
  link_map *Loaded = nullptr;
  SmallString<128> Path;
  if (void *Library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD))
    if (!dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void *>(&Loaded)) &&
        !sys::fs::real_path(Loaded->l_name, Path))
      setVariable("PTX2SPV_LIBSTDCXX", Path);
}

static void setUpLoader(const std::string &Folder) {
  prependToVariable("LD_LIBRARY_PATH", Folder, ':');
  prependToVariable("LD_AUDIT", Folder + "/libptx2spv-loader.so", ':');
  offerCXXLibrary();
}

static void setUpBuilds(const std::string &Folder) {
  // Here libcudart_static.a stands for the shared library.
  std::string Scripts = Folder + "/link";
  // With line information, a cubin carries its PTX.
  prependToVariable("NVCC_PREPEND_FLAGS",
                    "-Xptxas=-lineinfo -L\"" + Scripts + "\" -Xnvlink=-L\"" +
                        Scripts + "/device\"",
                    ' ');
  prependToVariable("CMAKE_LIBRARY_PATH", Scripts, ':');
  appendToVariable("LIBRARY_PATH", Folder, ':');
}

static void setUpClients(const std::string &Folder) {
  // Triton would prefer a driver that ldconfig knows.
  setVariable("TRITON_LIBCUDA_PATH", Folder);
  unsetenv("TRITON_DISABLE_LINE_INFO");
  // These two keep cubins on disk, by options that they know of.
  setVariable("CUPY_COMPILE_WITH_PTX", "1");
  appendToVariable("PYCUDA_DEFAULT_NVCC_FLAGS", "-lineinfo", ' ');
}

Error ptx2spv::useOurLibraries(const char *Argv0) {
  Expected<std::string> Folder = findLibraries(Argv0);
  if (!Folder)
    return Folder.takeError();
  setUpLoader(*Folder);
  setUpBuilds(*Folder);
  setUpClients(*Folder);
  return Error::success();
}
