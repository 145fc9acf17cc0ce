lpexplain_sources(lpexplain devices.cpp explain.cpp forest_input.cpp grouping.cpp job_size.cpp
  limits.cpp options.cpp presentation.cpp stages.cpp)
