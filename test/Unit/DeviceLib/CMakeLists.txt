set(routines Division.cpp DoubleFMA.cpp Flushing.cpp SoftDirected.cpp
             Subnormals.cpp)
list(TRANSFORM routines PREPEND ${PROJECT_SOURCE_DIR}/lib/DeviceLib/Arithmetic/)
ptx2spv_add_unittest(DeviceLib DivisionTest.cpp DoubleFMATest.cpp
                     SubnormalsTest.cpp ${routines} LINK LLVM)
target_include_directories(DeviceLibTests PRIVATE
                           ${PROJECT_SOURCE_DIR}/lib/DeviceLib)
target_compile_options(DeviceLibTests PRIVATE -O2 -ffp-contract=off)
