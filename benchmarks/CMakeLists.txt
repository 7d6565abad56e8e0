find_package(benchmark CONFIG)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark was not found; not building the benchmarks")
  return()
endif()

# ptx2spv_compile_benchmark_kernels([FILE...])
# Compiles kernels.cu, which may include the FILEs, to kernels.ptx.
function(ptx2spv_compile_benchmark_kernels)
  add_custom_command(OUTPUT kernels.ptx
    COMMAND ${PTX2SPV_CLANG} --no-default-config -x cuda --cuda-device-only
            --cuda-path=${CMAKE_CURRENT_BINARY_DIR}/none -nocudainc -nocudalib
            --cuda-feature=+ptx85 --offload-arch=sm_80 -O2 -S
            -include ${PROJECT_SOURCE_DIR}/include/ptx2spv-cuda/prelude.h
            ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.ptx
    DEPENDS kernels.cu ${ARGN}
    VERBATIM)
endfunction()

foreach(folder Idioms Kernels Runtime Textures Threads Translation)
  add_subdirectory(${folder})
endforeach()
