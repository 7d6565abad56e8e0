ptx2spv_add_unittest(CAPI CAPITest.cpp LINK PTX2SPVC LLVM)
