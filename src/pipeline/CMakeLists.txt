lpexplain_sources(lpexplain devices.cpp explain.cpp forest_input.cpp gpu.cpp grouping.cpp job_size.cpp
  limits.cpp option_names.cpp options.cpp presentation.cpp self_check.cpp stages.cpp)
