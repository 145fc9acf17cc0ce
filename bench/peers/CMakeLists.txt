if(LPEXPLAIN_READERS)
  add_executable(time_explain time_explain.cpp)
  target_link_libraries(time_explain PRIVATE lpexplain::frame)
endif()
