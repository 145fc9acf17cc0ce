lpexplain_sources(lpexplain generate.cpp shapes.cpp)
