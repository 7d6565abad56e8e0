ptx2spv_compile_benchmark_kernels(matrices.inc sha256.inc)
ptx2spv_add_executable(kernels-bench KernelsBench.cpp kernels.ptx
                       LINK PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(kernels-bench PRIVATE
                           PTX_FILE="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx"
                           SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
