lpexplain_sources(lpexplain devices.cpp engine.cpp gpu.cpp limits.cpp)
