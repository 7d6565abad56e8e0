ptx2spv_add_library(Runtime
  Capabilities.cpp
  Device.cpp
  Launch.cpp
  Program.cpp
  LINK PTX2SPVSupport OpenCL::OpenCL
)
target_compile_definitions(PTX2SPVRuntime PRIVATE CL_TARGET_OPENCL_VERSION=300)
