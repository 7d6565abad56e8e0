ptx2spv_add_device_sources(Barriers.cpp Copies.cpp Descriptors.cpp
  TensorCopies.cpp TensorMemory.cpp TensorProducts.cpp)
