ptx2spv_add_executable(ptx2spv
  Job.cpp
  ptx2spv.cpp
  LINK PTX2SPVDriver PTX2SPVToolsCommon
)
ptx2spv_use_fast_allocator(ptx2spv)
