ptx2spv_add_library(Runtime
  Allocator.cpp
  Capabilities.cpp
  CheckedLaunches.cpp
  Context.cpp
  Devices.cpp
  DiskCache.cpp
  Errors.cpp
  Executable.cpp
  Findings.cpp
  HostCalls.cpp
  KernelState.cpp
  LateFrees.cpp
  Ledger.cpp
  Memory.cpp
  Output.cpp
  Program.cpp
  Queue.cpp
  ResidentGrid.cpp
  Texture.cpp
  TranslatorClient.cpp
  TranslatorProcess.cpp
  Variant.cpp
  Whereabouts.cpp
  LINK PTX2SPVSupport PTX2SPVPrivateLLVM OpenCL::OpenCL
)
target_compile_definitions(PTX2SPVRuntime PRIVATE CL_TARGET_OPENCL_VERSION=300)
add_dependencies(PTX2SPVRuntime ptx2spv)
