target_sources(lpexplain PRIVATE saved.cpp)
# Lists of fields are not hot, and are slow to compile at -O3.
set_source_files_properties(saved.cpp TARGET_DIRECTORY lpexplain PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
