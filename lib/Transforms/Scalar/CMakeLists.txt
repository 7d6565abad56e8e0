target_sources(PTX2SPVTransforms PRIVATE
  LinkDeviceLib.cpp
)
