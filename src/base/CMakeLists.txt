find_path(UTF8CPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)
target_include_directories(lpexplain SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
# Static where possible: each shared library adds to every command's start-up.
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
target_link_libraries(lpexplain PRIVATE ${UTF8PROC_LIBRARY})

lpexplain_sources(lpexplain
  control_groups.cpp host_memory.cpp module_file.cpp number_text.cpp progress.cpp safe_text.cpp
  threads.cpp unicode.cpp)
# Alone, as Eigen is slow to compile.
target_sources(lpexplain PRIVATE small_algebra.cpp)
