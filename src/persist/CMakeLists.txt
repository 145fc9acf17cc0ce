lpexplain_sources(lpexplain classifier_format.cpp envelope.cpp model_format.cpp)
# Lists of fields are not hot, and are slow to compile at -O3.
target_sources(lpexplain PRIVATE saved.cpp)
set_source_files_properties(saved.cpp TARGET_DIRECTORY lpexplain PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
