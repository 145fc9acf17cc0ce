lpexplain_sources(lpexplain score.cpp)
