# Only `utils/dev lint` builds this, since it needs Clang's own headers.
add_library(PTX2SPVTidyPlugin MODULE EXCLUDE_FROM_ALL SkipSystemHeaders.cpp)
set_target_properties(PTX2SPVTidyPlugin PROPERTIES PREFIX "")
target_link_libraries(PTX2SPVTidyPlugin PRIVATE PTX2SPVCommon LLVM)
