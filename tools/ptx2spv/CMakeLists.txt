ptx2spv_add_executable(ptx2spv
  OutputFiles.cpp
  ptx2spv.cpp
  LINK PTX2SPVDriver PTX2SPVToolsCommon
)
