ptx2spv_add_unittest(Import PTXCallTest.cpp LINK PTX2SPVImport)
