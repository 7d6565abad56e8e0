ptx2spv_compile_benchmark_kernels(matrices.inc sha256.inc)
foreach(gpu 90 100)
  ptx2spv_compile_benchmark_kernels(matrices.inc later.inc GPU ${gpu})
endforeach()
ptx2spv_add_executable(kernels-bench KernelsBench.cpp kernels.ptx
                       kernels-90.ptx kernels-100.ptx
                       LINK PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(kernels-bench PRIVATE
                           BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}"
                           SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
