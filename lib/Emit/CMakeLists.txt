ptx2spv_add_library(Emit
  Emit.cpp
  Join.cpp
  JoinIR.cpp
  FindIds.cpp
  Tools.cpp
  LINK PTX2SPVTransforms
)
target_link_libraries(PTX2SPVEmit PRIVATE ${PTX2SPV_TRANSLATOR} ${SPIRV-Tools_LIBRARIES})

add_subdirectory(Reflection)
