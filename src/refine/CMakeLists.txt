lpexplain_sources(lpexplain refine.cpp)
