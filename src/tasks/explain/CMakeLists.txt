lpexplain_sources(lpexplain
  explain.cpp
  grouping.cpp
  job_size.cpp
  option_names.cpp
  options.cpp
  presentation.cpp
  stages.cpp)
