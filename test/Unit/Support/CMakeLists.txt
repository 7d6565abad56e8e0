ptx2spv_add_unittest(Support ChildProcessTest.cpp OptionTableTest.cpp
                     ReflectionTest.cpp LINK PTX2SPVSupport LLVM)
target_compile_definitions(SupportTests PRIVATE
                           INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Inputs")
