find_package(tsl-robin-map REQUIRED)
target_link_libraries(lpexplain PRIVATE $<BUILD_INTERFACE:tsl::robin_map>)

lpexplain_sources(lpexplain
  array_table.cpp
  category_coder.cpp
  column_names.cpp
  column_profile.cpp
  column_type.cpp
  column_wishes.cpp
  find_column.cpp
  predicate.cpp
  reason_kind.cpp
  records.cpp
  row_sample.cpp
  rule_text.cpp
  set_aside_aspect.cpp
  set_aside_check.cpp
  set_aside_region.cpp
  table.cpp
  usable_columns.cpp
  vocabulary.cpp
  word_sample.cpp)
