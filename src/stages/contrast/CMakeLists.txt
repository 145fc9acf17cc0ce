lpexplain_sources(lpexplain contrast.cpp)
