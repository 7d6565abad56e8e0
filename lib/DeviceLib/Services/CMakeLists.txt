ptx2spv_add_device_sources(Format.cpp Heap.cpp Output.cpp)
