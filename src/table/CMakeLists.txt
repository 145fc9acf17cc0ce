lpexplain_sources(lpexplain array_table.cpp find_column.cpp table.cpp)
