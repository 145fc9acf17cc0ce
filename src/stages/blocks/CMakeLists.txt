lpexplain_sources(lpexplain block_meter.cpp blocks.cpp dependence.cpp parity.cpp terms.cpp)
