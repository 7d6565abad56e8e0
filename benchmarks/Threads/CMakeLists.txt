ptx2spv_compile_benchmark_kernels()
ptx2spv_add_executable(threads-bench ThreadsBench.cpp kernels.ptx
                       LINK PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(threads-bench PRIVATE
                           KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx")
