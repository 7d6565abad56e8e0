ptx2spv_add_device_sources(Barriers.cpp Copies.cpp)
