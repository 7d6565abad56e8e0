add_custom_command(OUTPUT kernels.ptx
  COMMAND ${PTX2SPV_CLANG} --no-default-config -x cuda --cuda-device-only
          --cuda-path=${CMAKE_CURRENT_BINARY_DIR}/none -nocudainc -nocudalib
          --cuda-feature=+ptx85 --offload-arch=sm_80 -O2 -S
          -include ${PROJECT_SOURCE_DIR}/include/ptx2spv-cuda/prelude.h
          ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.ptx
  DEPENDS kernels.cu
  VERBATIM)

ptx2spv_add_executable(threads-bench ThreadsBench.cpp kernels.ptx
                       LINK PTX2SPVDriver PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(threads-bench PRIVATE
                           KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx")
