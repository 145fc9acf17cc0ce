find_package(SQLite3 REQUIRED)
lpexplain_test(reason
  SOURCES group_reason_test.cpp numbers_test.cpp recomputed_test.cpp row_reason_test.cpp
  LIBRARIES SQLite::SQLite3)
