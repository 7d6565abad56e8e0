ptx2spv_add_unittest(Emit FindIdsTest.cpp KhronosWriterTest.cpp
                     LINK PTX2SPVEmit ${SPIRV-Tools_LIBRARIES}
                          SPIRV-Headers::SPIRV-Headers)
