ptx2spv_compile_benchmark_kernels(scan.inc)
ptx2spv_add_executable(idioms-bench IdiomsBench.cpp kernels.ptx
                       LINK PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(idioms-bench PRIVATE
                           KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx")
