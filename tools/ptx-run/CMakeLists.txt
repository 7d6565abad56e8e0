ptx2spv_add_executable(ptx-run
  NumPy.cpp
  Results.cpp
  Value.cpp
  ptx-run.cpp
  LINK PTX2SPVDriver PTX2SPVRuntime PTX2SPVToolsCommon
)
