ptx2spv_add_unittest(Parser Files.cpp Limits.cpp RoundTrip.cpp
                     LINK PTX2SPVDriver)
