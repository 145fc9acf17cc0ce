if(LPEXPLAIN_READERS)
  lpexplain_test(partitions SOURCES partitions_test.cpp LIBRARIES lpexplain::frame)
endif()
