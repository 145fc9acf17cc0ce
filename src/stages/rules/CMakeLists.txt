lpexplain_sources(lpexplain
  category_limits.cpp
  causes.cpp
  group_text.cpp
  kinship.cpp
  profile.cpp
  row_text.cpp
  rules.cpp)
