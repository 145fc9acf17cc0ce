lpexplain_sources(lpexplain
  assign.cpp
  assignment_lines.cpp
  assignment_overview.cpp
  forests.cpp
  make_model.cpp
  model_format.cpp
  territory.cpp)
