lpexplain_sources(lpexplain
  combination.cpp
  conditions.cpp
  contrast_table.cpp
  limit.cpp
  rule_search.cpp
  symptoms.cpp
  terms.cpp)
