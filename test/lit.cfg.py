"""How the tests are written.

Every .ptx, .ll, .cu, .c and .test file is a test, except in folders named Inputs. PATH has the
project's tools, LLVM's, FileCheck, not, count, split-file, llvm-spirv and spirv-val.

    %opt, %llc      the stock tools with the plugin loaded
    %plugin         the plugin's file
    %clang_cuda     Clang for CUDA device code, sm_80 and PTX 8.5, with no toolkit. It includes
                    ptx2spv-cuda/prelude.h (__global__, threadIdx, ...). Add -S for PTX, or
                    -S -emit-llvm for IR; %{clang_cuda sm_90} names another target.
    %cc, %cxx       the host's compilers
    %opencl         the flags with which those compile and link an OpenCL program
    %python         Python, with NumPy
    %root, %build   the source and build folders

Running kernels:

    // RUN: %{each-device} ptx-run %s --block=4 'u32[4]' f32:2.5 | FileCheck %s
    // CHECK: arg0: 0 1 2 3{{$}}

    %{each-device} COMMAND         runs COMMAND --platform=NAME for each OpenCL runtime, fails unless
                                   each succeeds with the same output, and prints that output once
    %{each-device-sorted} COMMAND  the same with the lines sorted, for threads that print
    %{each-device-fails} COMMAND   the same, but COMMAND must exit non-zero without crashing, and
                                   its standard error counts as output
    %{each-exec} PROGRAM ARG...    runs `ptx-exec --platform=NAME PROGRAM ARG...` as %{each-device} would;
                                   %{each-exec-sorted} and %{each-exec-fails} exist too
    %{each-strategy}               ptx-run, run with the device's sub-groups, with no features and in
                                   the resumable form; it fails unless all three agree
    %{device}                      --platform=NAME for the quickest runtime, where one is enough

ptx-run prints what the kernel printed, then a line for each buffer: `argN: v v v`, where N counts
all parameters from 0. Integers are decimal; floats are the shortest text that reads back exactly
(1, 0.1, -0, 1e+20, inf, nan). With --hex each element is its bits, padded to its width: 0x0000002a.

Rusticl is one of the runtimes where utils/dev could set it up. It may refuse a kernel by the name
of something that it lacks, and the command is then skipped there; Inputs/each-device.sh has those
names. Any other failure counts, unless the test gives its reason before COMMAND:

    --skip-rusticl=WHY      leaves Rusticl out, and counts that under the word WHY
    %{mesa} DRIVER COMMAND  runs COMMAND with one driver of utils/mesa/run, and skips nothing

Features for REQUIRES and %if: pocl, intel, device (either), rusticl, ptxas, nvcc, llvm-from-N if the
build has LLVM N or later, and mesa-NAME for each line that utils/mesa/set-up prints. `lit -Dplatforms=intel`
narrows the runtimes, and `-Dno-quirk=NAME` gives that option to each ptx-run and ptx2spv.

A folder test/X or test/Unit/X with a CMakeLists.txt is built. There, ptx2spv_add_executable() adds
a helper to PATH, and ptx2spv_add_unittest() a GoogleTest program.
"""

import os
import shutil
import subprocess

import lit.formats
from lit.TestingConfig import SubstituteCaptures

config.name = "ptx2spv"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ptx", ".ll", ".cu", ".c", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

path = os.pathsep.join(
    [
        os.path.join(config.build_dir, "bin"),
        os.path.join(config.test_exec_root, "bin"),
        config.llvm_tools_dir,
        os.path.dirname(config.filecheck),
        os.environ["PATH"],
    ]
)
config.environment["PATH"] = path
config.environment["POCL_CACHE_DIR"] = os.path.join(config.test_exec_root, "pocl-cache")
config.environment["PTX2SPV_CACHE_DIR"] = os.path.join(config.test_exec_root, "kernel-cache")
config.environment["MESA_SHADER_CACHE_DIR"] = os.path.join(config.test_exec_root, "mesa-cache")
config.environment["RUSTICL_TALLY"] = lit_config.params.get("rusticl-tally", os.devnull)
config.environment.update(
    (name, value)
    for name, value in os.environ.items()
    if name in ("HOME", "OCL_ICD_VENDORS", "PTX2SPV_MESA") or name.startswith("CCACHE_")
)


def find_platforms():
    """The runtimes that can run kernels here, the quickest first."""
    if "platforms" in lit_config.params:
        return lit_config.params["platforms"].split(",")
    ptx_run = shutil.which("ptx-run", path=path)
    if not ptx_run:
        return []
    listed = subprocess.run([ptx_run, "--list-devices"], env=config.environment, capture_output=True, text=True)
    lines = listed.stdout.splitlines()
    names = {"intel": "Intel(R) OpenCL", "pocl": "Portable Computing Language"}
    return [short for short, name in names.items() if any(line.startswith(name) for line in lines)]


platforms = find_platforms()
if platforms[:1] == ["rusticl"]:
    lit_config.fatal("rusticl does not run every kernel, so -Dplatforms must name another runtime first")
config.available_features.update(platforms)
config.available_features.update(f"mesa-{name}" for name in lit_config.params.get("mesa", "").split(",") if name)
config.available_features.update(f"llvm-from-{release}" for release in range(20, config.llvm_release + 1))
if platforms:
    config.available_features.add("device")
config.available_features.update(tool for tool in ("ptxas", "nvcc") if shutil.which(tool, path=path))

plugin = os.path.join(config.build_dir, "lib", "PTX2SPV.so")
each_device = f"bash {config.test_source_root}/Inputs/each-device.sh '{' '.join(platforms)}'"
clang_cuda = (
    f"{config.clang} -x cuda --cuda-device-only --cuda-path=/nonexistent -nocudainc -nocudalib"
    f" --cuda-feature=+ptx85 -include {config.source_dir}/include/ptx2spv-cuda/prelude.h --offload-arch="
)
opencl = (
    f"-DCL_TARGET_OPENCL_VERSION=300 -I{config.opencl_include_dir} {config.opencl_library}"
    f" -Wl,-rpath,{os.path.dirname(config.opencl_library)}"
)
config.substitutions += [
    (r"%opt\b", f"opt -load-pass-plugin={plugin}"),
    (r"%llc\b", f"llc -load={plugin}"),
    (r"%plugin\b", plugin),
    (r"%clang_cuda\b", clang_cuda + "sm_80"),
    (r"%{clang_cuda (\w+)}", SubstituteCaptures(clang_cuda + r"\1")),
    (r"%cc\b", config.cc),
    (r"%cxx\b", config.cxx),
    (r"%opencl\b", opencl),
    (r"%python\b", config.python),
    (r"%root\b", config.source_dir),
    (r"%build\b", config.build_dir),
    (r"%{each-device}", f"{each_device} same"),
    (r"%{each-device-(sorted|fails)}", SubstituteCaptures(each_device + r" \1")),
    (r"%{each-exec}", f"{each_device} same --exec"),
    (r"%{each-exec-(sorted|fails)}", SubstituteCaptures(each_device + r" \1 --exec")),
    (r"%{each-strategy}", f"{config.python} {config.test_source_root}/Inputs/each_strategy.py"),
    (r"%{mesa}", os.path.join(config.source_dir, "utils", "mesa", "run")),
    (r"%{device}", f"--platform={platforms[0] if platforms else 'none'}"),
]
if quirk := lit_config.params.get("no-quirk"):
    config.substitutions.append(
        (r"( ptx-run| ptx2spv|/each_strategy\.py) ", SubstituteCaptures(rf"\1 --no-quirk={quirk} "))
    )
