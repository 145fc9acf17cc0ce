lpexplain_sources(lpexplain compare_devices.cpp comparison_output.cpp crossover.cpp differences.cpp)
