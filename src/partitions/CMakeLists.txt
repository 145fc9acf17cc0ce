if(NOT LPEXPLAIN_READERS)
  return()
endif()
find_package(FastFloat REQUIRED)

add_library(lpexplain_frame STATIC)
add_library(lpexplain::frame ALIAS lpexplain_frame)
lpexplain_sources(lpexplain_frame answer_request.cpp read_partitions.cpp remote_reader.cpp)
target_link_libraries(lpexplain_frame
  PUBLIC lpexplain::io
  PRIVATE lpexplain_internal FastFloat::fast_float nlohmann_json::nlohmann_json)
