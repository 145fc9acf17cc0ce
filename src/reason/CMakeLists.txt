lpexplain_sources(lpexplain
  numbers.cpp
  ordinary_sample.cpp
  reason_kind.cpp
  reasons.cpp
  row_describer.cpp
  rule.cpp
  rule_search.cpp)
