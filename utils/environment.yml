# The toolchain that utils/dev installs. LLVM, Clang, the Khronos translator and
# PoCL must share one LLVM major version.
name: ptx2spv
channels:
  - conda-forge
  - nodefaults
dependencies:
  - llvmdev=19.1.7
  - clang=19.1.7
  - clangxx=19.1.7
  - clang-tools=19.1.7
  - compiler-rt=19.1.7
  - lld=19.1.7
  - libgcc-devel_linux-64=14
  - libstdcxx-devel_linux-64=14
  - llvm-spirv-19
  - libllvmspirv19
  - spirv-tools
  - pocl-cpu=7.1
  - intel-opencl-rt
  - ocl-icd
  - opencl-headers
  - lit
  - benchmark
  - gtest
  - mpfr
  - cmake
  - ninja
  - ccache
  - ruff
  - mypy
  - python
  - numpy
