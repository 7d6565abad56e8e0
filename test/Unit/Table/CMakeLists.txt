ptx2spv_add_unittest(Table TableTest.cpp CheckerTest.cpp LINK PTX2SPVSyntax LLVM)
