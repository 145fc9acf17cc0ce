lpexplain_sources(lpexplain devices.cpp explain.cpp forest_input.cpp gpu.cpp grouping.cpp job_size.cpp
  limits.cpp options.cpp presentation.cpp self_check.cpp stages.cpp)
