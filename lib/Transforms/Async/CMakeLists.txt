target_sources(PTX2SPVTransforms PRIVATE
  Clusters.cpp
  Copies.cpp
  MBarriers.cpp
  Multicast.cpp
  TensorMaps.cpp
  TensorMemory.cpp
)
