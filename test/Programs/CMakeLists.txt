set(ptx_run ${PROJECT_SOURCE_DIR}/tools/ptx-run)
ptx2spv_add_executable(ptx2spv-programs-worker
  Worker.cpp
  ${ptx_run}/NumPy.cpp
  ${ptx_run}/Textures.cpp
  ${ptx_run}/Value.cpp
  LINK PTX2SPVRuntime PTX2SPVToolsCommon
)
target_include_directories(ptx2spv-programs-worker PRIVATE ${ptx_run})
