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

if(PTX2SPV_TRANSLATOR_INCLUDE_DIR)
  target_include_directories(PTX2SPVEmit SYSTEM PRIVATE
                             ${PTX2SPV_TRANSLATOR_INCLUDE_DIR})
  target_compile_definitions(PTX2SPVEmit PRIVATE PTX2SPV_HAS_TRANSLATOR_HEADERS)
endif()

add_subdirectory(Reflection)
