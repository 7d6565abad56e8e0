ptx2spv_add_library(ImageBuilder Builder.cpp
                    LINK PTX2SPVImage PTX2SPVPrivateLLVM)
target_include_directories(PTX2SPVImageBuilder PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

ptx2spv_add_executable(ptx2spv-image-samples Samples.cpp LINK PTX2SPVImageBuilder)
