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
  - clangdev=19.1.7
  - compiler-rt=19.1.7
  - lld=19.1.7
  - llvm-spirv-19=19.1.13
  - libllvmspirv19=19.1.13
  - spirv-headers=1.4.350.0
  - spirv-tools=2024.3
  - mimalloc=3.4
  - zstd=1.5
  - lz4-c=1.10
  # Newer C++ library headers warn under LLVM 19's.
  - libgcc-devel_linux-64=14.4
  - libstdcxx-devel_linux-64=14.4
  - sysroot_linux-64=2.34
  - pocl-cpu=7.1
  - ocl-icd=2.3
  - opencl-headers=2025.06.13
  # utils/dev leaves out what is marked optional where it does not install.
  - intel-opencl-rt=2025.3.2 # optional
  - benchmark=1.9
  - gtest=1.18
  - mpfr=4.2
  - lit=22.1
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - python=3.11
  - numpy=2.4
  - ruff=0.16.9
  # This also brings psutil, which lit's time limit needs.
  - mypy=2.3.0
