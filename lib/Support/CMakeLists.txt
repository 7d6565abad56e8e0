ptx2spv_add_library(Support
  Diagnostics.cpp
  Options.cpp
  OutputFiles.cpp
  Parameters.cpp
  ReadInput.cpp
)
