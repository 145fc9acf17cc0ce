lpexplain_sources(lpexplain array_table.cpp table.cpp)
