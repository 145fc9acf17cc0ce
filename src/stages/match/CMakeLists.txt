lpexplain_sources(lpexplain match.cpp)
