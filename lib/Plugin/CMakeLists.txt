add_library(PTX2SPVPlugin MODULE
  InputLayout.cpp
  PassPlugin.cpp
  Reflection.cpp
  Target.cpp
)
set_target_properties(PTX2SPVPlugin PROPERTIES OUTPUT_NAME PTX2SPV PREFIX "")
target_compile_definitions(PTX2SPVPlugin PRIVATE
                           PTX2SPV_PLUGIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(PTX2SPVPlugin PRIVATE PTX2SPVTransforms PTX2SPVEmit)
ptx2spv_use_precompiled_header(PTX2SPVPlugin)
