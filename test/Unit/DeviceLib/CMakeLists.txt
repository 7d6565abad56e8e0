ptx2spv_add_unittest(DeviceLib DivisionTest.cpp LINK LLVM)
target_include_directories(DeviceLibTests PRIVATE
                           ${PROJECT_SOURCE_DIR}/lib/DeviceLib)
target_compile_options(DeviceLibTests PRIVATE -O2 -ffp-contract=off)
