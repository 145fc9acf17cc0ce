lpexplain_sources(lpexplain samples.cpp score.cpp)
