target_link_libraries(lpexplain PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json TBB::tbb)

if(LPEXPLAIN_READERS)
  lpexplain_subfolders()
else()
  lpexplain_subfolders(io cli)
endif()
