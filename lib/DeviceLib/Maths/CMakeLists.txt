ptx2spv_add_device_sources(
  FLUSH_PROOF
  Circular.cpp
  Elementary.cpp
  ErrorFunctions.cpp
  Gamma.cpp
)
