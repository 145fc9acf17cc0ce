target_sources(lpexplain PRIVATE cpu/cpu_backend.cpp)
target_link_libraries(lpexplain PRIVATE hwy::hwy)
# Without traps to keep, the compiler may turn the Hungarian method's choices into vector blends.
set_source_files_properties(cpu/cpu_backend.cpp TARGET_DIRECTORY lpexplain PROPERTIES
  COMPILE_OPTIONS -fno-trapping-math)
