ptx2spv_add_unittest(Image ImageTest.cpp LINK PTX2SPVImageBuilder)
