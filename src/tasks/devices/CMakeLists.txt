lpexplain_sources(lpexplain self_check.cpp)
