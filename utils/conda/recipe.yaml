# A conda package of this checkout, for rattler-build. See docs/install.md.
package:
  name: ptx2spv
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - >-
      cmake -B build -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
      -DPTX2SPV_CLANG="$BUILD_PREFIX/bin/clang++"
      -DPTX2SPV_BUILD_TESTS=OFF -DPTX2SPV_BUILD_BENCHMARKS=OFF
    - cmake --build build --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - clangxx 19.1.*
    - libgcc-devel_linux-64 14.*
    - libstdcxx-devel_linux-64 14.*
    - sysroot_linux-64 2.34.*
    - cmake
    - ninja
  host:
    - llvmdev 19.1.*
    - libllvmspirv19
    - spirv-headers
    # The release that PoCL's own dependencies are built with.
    - spirv-tools 2024.*
    - mimalloc
    - zstd
    - lz4-c
    - ocl-icd
    - opencl-headers
  run:
    - libllvm19
    - libllvmspirv19
    - libgcc >=14
    - libstdcxx >=14
    - ocl-icd
    - pocl-cpu >=7.1
    # What ptx-cc compiles with.
    - clangxx 19.1.*
    - libgcc-devel_linux-64 14.*
    - libstdcxx-devel_linux-64 14.*
    - sysroot_linux-64 2.34.*

tests:
  - files:
      source:
        - test/Install/Inputs/app/answer.ptx
        - examples/histogram.cu
    script:
      - ptx-cc -run examples/histogram.cu | grep -x 'o. 4'
      - ptx-cc examples/histogram.cu -o histogram
      - ptx-exec --platform=pocl ./histogram | grep -x 'o. 4'
      - ptx-run --platform=pocl test/Install/Inputs/app/answer.ptx 'u32[1]' | grep -x 'arg0. 42'

about:
  summary: Translates NVIDIA PTX into OpenCL SPIR-V
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
