target_sources(PTX2SPVTransforms PRIVATE
  Batch.cpp
  Helpers.cpp
  Layout.cpp
  Matrices.cpp
  Products.cpp
  Transfers.cpp
)
