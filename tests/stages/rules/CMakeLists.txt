find_package(SQLite3 REQUIRED)
lpexplain_test(rules
  SOURCES beside_large_test.cpp group_reason_test.cpp planted_test.cpp rates_test.cpp recomputed_test.cpp
          relations_test.cpp row_reason_test.cpp variants_test.cpp
  LIBRARIES SQLite::SQLite3)
# With the sanitizers on, GCC 12 warns wrongly inside <regex>.
target_compile_options(rules_test PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
