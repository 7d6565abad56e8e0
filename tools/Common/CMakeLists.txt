ptx2spv_add_library(ToolsCommon Flags.cpp Inputs.cpp
                    LINK PTX2SPVImage PTX2SPVSupport)
target_include_directories(PTX2SPVToolsCommon PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(PTX2SPVToolsCommon PRIVATE
                           PTX2SPV_VERSION="${PROJECT_VERSION}")
