target_sources(PTX2SPVTransforms PRIVATE
  Batch.cpp
  DotProducts.cpp
  Helpers.cpp
  Layout.cpp
  Matrices.cpp
  Packs.cpp
  Product.cpp
  Sums.cpp
  Syncs.cpp
  TensorCores.cpp
  Transfers.cpp
  Warpgroups.cpp
)
