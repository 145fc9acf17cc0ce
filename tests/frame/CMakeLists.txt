if(LPEXPLAIN_READERS)
  lpexplain_test(frame SOURCES frame_test.cpp LIBRARIES lpexplain::frame)
endif()
