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

add_subdirectory(Reflection)
