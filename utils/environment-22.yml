# What `PTX2SPV_LLVM=22 utils/dev` builds against. The rest of the toolchain, the
# C++ compiler and PoCL included, still comes from environment.yml.
name: ptx2spv-llvm-22
channels:
  - conda-forge
  - nodefaults
dependencies:
  - llvmdev=22.1.0
  - clang=22.1.0
  - clangxx=22.1.0
  - libgcc-devel_linux-64=14.4
  - libstdcxx-devel_linux-64=14.4
  - sysroot_linux-64=2.34
  # The translator asks for libllvm22 22.1.8, for which there is no llvmdev. All
  # of 22.1 has one binary interface, so utils/dev installs it afterwards.
  # It has no headers, so cmake/Translator.cmake must list this version.
  - libllvmspirv22=22.1.6 # without its dependencies
