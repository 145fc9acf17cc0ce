lpexplain_sources(lpexplain
  aspects.cpp
  change_text.cpp
  code_values.cpp
  daily_cycle.cpp
  ordered_rows.cpp
  sides.cpp
  timeline.cpp)
