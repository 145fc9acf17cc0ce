find_path(UTF8CPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)
target_include_directories(lpexplain SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})

lpexplain_sources(lpexplain
  csv.cpp
  json.cpp
  npy.cpp
  output_file.cpp
  safe_text.cpp
  summary.cpp
  wording.cpp)
