lpexplain_sources(lpexplain array_table.cpp digest.cpp find_column.cpp table.cpp usable_columns.cpp)
