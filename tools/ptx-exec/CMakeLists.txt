# With OpenCL comes the search path of its runtimes, and so their C++ library.
ptx2spv_add_executable(ptx-exec
  Environment.cpp
  ptx-exec.cpp
  LINK PTX2SPVToolsCommon PTX2SPVPrivateLLVM OpenCL::OpenCL
)
