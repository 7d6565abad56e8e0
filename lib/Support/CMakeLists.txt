ptx2spv_add_library(Support
  Diagnostics.cpp
  Options.cpp ReadInput.cpp
  Parameters.cpp
)
