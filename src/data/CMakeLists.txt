lpexplain_sources(lpexplain
  array_table.cpp
  find_column.cpp
  predicate.cpp
  reason_kind.cpp
  row_sample.cpp
  table.cpp
  usable_columns.cpp)
