if(NOT LPEXPLAIN_READERS)
  return()
endif()
find_package(FastFloat REQUIRED)

add_library(lpexplain_frame STATIC)
add_library(lpexplain::frame ALIAS lpexplain_frame)
lpexplain_sources(lpexplain_frame
  answer_request.cpp
  frame_rows.cpp
  packed_frame.cpp
  read_frames.cpp
  read_partitions.cpp
  remote_survey.cpp)
target_link_libraries(lpexplain_frame
  PUBLIC lpexplain::io
  PRIVATE lpexplain_internal FastFloat::fast_float nlohmann_json::nlohmann_json)
