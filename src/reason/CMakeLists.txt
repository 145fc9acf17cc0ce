lpexplain_sources(lpexplain numbers.cpp reason_kind.cpp)
