target_sources(PTX2SPVTransforms PRIVATE
  Clocks.cpp
  GridBarrier.cpp
  Heap.cpp
  HostPrinter.cpp
  Literals.cpp
  Printf.cpp
  ServiceCalls.cpp
  Traps.cpp
)
