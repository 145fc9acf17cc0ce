lpexplain_sources(lpexplain detect.cpp)
