find_package(SQLite3 REQUIRED)
lpexplain_test(data
  SOURCES
    array_table_test.cpp
    column_type_test.cpp
    own_table_test.cpp
    predicate_test.cpp
    row_sample_test.cpp
    rule_text_test.cpp
    usable_columns_test.cpp
  LIBRARIES SQLite::SQLite3)
