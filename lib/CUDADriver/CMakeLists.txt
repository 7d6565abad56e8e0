ptx2spv_add_cuda_library(PTX2SPVCUDADriver libcuda.so.1
  EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  Array.cpp
  Bindings.cpp
  Capture.cpp
  Code.cpp
  Context.cpp
  Copies.cpp
  Device.cpp
  Dot.cpp
  Errors.cpp
  Event.cpp
  Executable.cpp
  Exports.cpp
  Fills.cpp
  Function.cpp
  Graph.cpp
  Hints.cpp
  Launch.cpp
  Library.cpp
  Lifetime.cpp
  Link.cpp
  Memory.cpp
  Module.cpp
  Nodes.cpp
  Occupancy.cpp
  Pointers.cpp
  Pools.cpp
  PrivateTables.cpp
  Progress.cpp
  Reference.cpp
  Settings.cpp
  Stream.cpp
  Texture.cpp
  TextureObject.cpp
  UserObject.cpp
  LINK PTX2SPVRuntime PTX2SPVImage
)
