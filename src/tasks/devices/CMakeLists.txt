lpexplain_sources(lpexplain devices.cpp self_check.cpp)
