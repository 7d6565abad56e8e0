target_sources(PTX2SPVEmit PRIVATE
  Reflection.cpp
  Requirements.cpp
)
