lpexplain_sources(lpexplain compare_devices.cpp crossover.cpp differences.cpp)
