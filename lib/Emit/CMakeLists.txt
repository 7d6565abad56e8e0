ptx2spv_add_library(Emit
  FindIds.cpp
  Join.cpp
  JoinIR.cpp
  KhronosWriter.cpp
  Tools.cpp
  LINK PTX2SPVTransforms
)
target_link_libraries(PTX2SPVEmit PRIVATE ${PTX2SPV_TRANSLATOR}
                      ${SPIRV-Tools_LIBRARIES} SPIRV-Headers::SPIRV-Headers)

# Headers that lie elsewhere than the library may be another release's. Only
# release 20 cannot do without them; KhronosWriter.cpp says why.
if(LLVM_VERSION_MAJOR GREATER 19)
  cmake_path(GET PTX2SPV_TRANSLATOR PARENT_PATH folder)
  find_path(PTX2SPV_TRANSLATOR_INCLUDE_DIR LLVMSPIRVLib.h NO_DEFAULT_PATH
            HINTS ${folder}/.. ${folder}/../.. PATH_SUFFIXES include/LLVMSPIRVLib)
  if(PTX2SPV_TRANSLATOR_INCLUDE_DIR)
    target_include_directories(PTX2SPVEmit SYSTEM PRIVATE
                               ${PTX2SPV_TRANSLATOR_INCLUDE_DIR})
    target_compile_definitions(PTX2SPVEmit PRIVATE PTX2SPV_HAS_TRANSLATOR_HEADERS)
  elseif(LLVM_VERSION_MAJOR EQUAL 20)
    message(FATAL_ERROR "With LLVM 20, set PTX2SPV_TRANSLATOR_INCLUDE_DIR to "
                        "the folder of the Khronos translator's LLVMSPIRVLib.h.")
  endif()
endif()

add_subdirectory(Reflection)
