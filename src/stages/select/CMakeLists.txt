lpexplain_sources(lpexplain select.cpp weights.cpp)
