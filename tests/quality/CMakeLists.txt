# These judge answers, which the sanitizers would only make slower.
if(LPEXPLAIN_SANITIZE OR NOT LPEXPLAIN_READERS)
  return()
endif()
lpexplain_test(quality
  SOURCES planted_test.cpp public_data_test.cpp step_effects.cpp
  LIBRARIES lpexplain::io)
