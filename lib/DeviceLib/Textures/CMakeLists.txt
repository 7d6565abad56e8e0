ptx2spv_add_device_sources(FLUSH_PROOF
  Fetches.cpp Levels.cpp Queries.cpp Surfaces.cpp)
