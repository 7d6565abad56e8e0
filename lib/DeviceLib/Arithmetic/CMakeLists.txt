ptx2spv_add_device_sources(Bits.cpp)
