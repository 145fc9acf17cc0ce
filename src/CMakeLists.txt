target_link_libraries(lpexplain PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json TBB::tbb)

# Every folder here is one part, and lists its own files.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/CMakeLists.txt" "")
if(NOT LPEXPLAIN_READERS)
  list(REMOVE_ITEM parts io cli)
endif()
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()
