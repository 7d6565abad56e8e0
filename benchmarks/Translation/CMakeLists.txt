ptx2spv_add_executable(translation-bench
  Growth.cpp Main.cpp
  Measure.cpp
  Phases.cpp
  Processes.cpp
  Summary.cpp
  Workloads.cpp
  LINK PTX2SPVDriver benchmark::benchmark
)
ptx2spv_use_fast_allocator(translation-bench)
# Their kernels, compiled by Clang, are workloads here.
add_dependencies(translation-bench ptx2spv kernels-bench threads-bench)
target_compile_definitions(translation-bench PRIVATE
                           COMPILED_KERNELS="${PROJECT_BINARY_DIR}/benchmarks")
