ptx2spv_add_executable(nvvm-intrinsics nvvm-intrinsics.cpp
                       LINK PTX2SPVTransforms)
