ptx2spv_add_device_sources(Races.cpp Ranges.cpp)
