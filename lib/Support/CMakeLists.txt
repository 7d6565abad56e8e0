ptx2spv_add_library(Support
  Diagnostics.cpp
  Options.cpp
  Parameters.cpp
)
