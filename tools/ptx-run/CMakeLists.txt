ptx2spv_add_executable(ptx-run
  KernelNames.cpp
  NumPy.cpp
  Results.cpp
  Textures.cpp
  Value.cpp
  ptx-run.cpp
  LINK PTX2SPVRuntime PTX2SPVToolsCommon PTX2SPVImage
)
