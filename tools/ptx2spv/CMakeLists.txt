ptx2spv_add_executable(ptx2spv
  OutputFiles.cpp
  ptx2spv.cpp
  LINK PTX2SPVDriver PTX2SPVToolsCommon
)
set_target_properties(ptx2spv PROPERTIES EXCLUDE_FROM_ALL ON)
