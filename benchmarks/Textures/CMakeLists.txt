ptx2spv_compile_benchmark_kernels()
ptx2spv_add_executable(textures-bench TexturesBench.cpp kernels.ptx
                       LINK PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(textures-bench PRIVATE
                           KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx")
