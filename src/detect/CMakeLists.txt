lpexplain_sources(lpexplain detect.cpp row_forest.cpp)
