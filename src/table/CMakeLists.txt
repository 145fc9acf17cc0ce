lpexplain_sources(lpexplain array_table.cpp digest.cpp table.cpp usable_columns.cpp)
