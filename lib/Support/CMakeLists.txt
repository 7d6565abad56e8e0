ptx2spv_add_library(Support
  ChildProcess.cpp
  Diagnostics.cpp
  Options.cpp
  OutputFiles.cpp
  Parameters.cpp
  ReadInput.cpp
)
