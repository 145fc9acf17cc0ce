# These judge answers, which the sanitizers would only make slower.
if(LPEXPLAIN_SANITIZE OR NOT LPEXPLAIN_READERS)
  return()
endif()
lpexplain_test(quality SOURCES quality_test.cpp LIBRARIES lpexplain::io)
