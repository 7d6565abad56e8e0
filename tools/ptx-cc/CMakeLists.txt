ptx2spv_add_executable(ptx-cc
  Build.cpp
  Installation.cpp
  Request.cpp
  ptx-cc.cpp
  LINK PTX2SPVImage PTX2SPVSupport PTX2SPVPrivateLLVM
)
target_compile_definitions(ptx-cc PRIVATE PTX2SPV_CLANG="${PTX2SPV_CLANG}"
                           PTX2SPV_VERSION="${PROJECT_VERSION}")

# Clang loads this, and gives it LLVM.
add_library(PTX2SPVClangPlugin MODULE
  Plugin/Conversions.cpp
  Plugin/Instances.cpp
  Plugin/Managed.cpp
  Plugin/Maths.cpp
  Plugin/Plugin.cpp
  Plugin/Relocatable.cpp
  Plugin/StartUp.cpp
)
target_link_libraries(PTX2SPVClangPlugin PRIVATE PTX2SPVCommon)
set_target_properties(PTX2SPVClangPlugin PROPERTIES
  OUTPUT_NAME ptx-cc-plugin PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptx2spv-cuda)
ptx2spv_use_precompiled_header(PTX2SPVClangPlugin)
set_property(GLOBAL APPEND PROPERTY PTX2SPV_CUDA_LIBRARIES PTX2SPVClangPlugin)

get_property(libraries GLOBAL PROPERTY PTX2SPV_CUDA_LIBRARIES)
add_dependencies(ptx-cc ${libraries})

# The build folder is laid out as an installation is.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/ptx2spv-cuda
     ${PROJECT_BINARY_DIR}/include/ptx2spv-cuda SYMBOLIC)
