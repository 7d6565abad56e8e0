ptx2spv_add_executable(translation-bench
  Main.cpp
  Phases.cpp
  Summary.cpp
  Workloads.cpp
  LINK PTX2SPVDriver benchmark::benchmark
)
add_dependencies(translation-bench ptx2spv)
