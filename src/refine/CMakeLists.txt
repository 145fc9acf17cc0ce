lpexplain_sources(lpexplain refine.cpp stories.cpp)
