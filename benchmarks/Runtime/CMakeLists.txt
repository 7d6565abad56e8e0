ptx2spv_add_executable(runtime-bench RuntimeBench.cpp
                       LINK PTX2SPVRuntime benchmark::benchmark)
target_compile_definitions(runtime-bench PRIVATE CL_TARGET_OPENCL_VERSION=300)
