ptx2spv_add_device_sources(Exchange.cpp Scheduler.cpp)
