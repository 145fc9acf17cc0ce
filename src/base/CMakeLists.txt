lpexplain_sources(lpexplain host_memory.cpp number_text.cpp progress.cpp threads.cpp)
# Alone, as Eigen is slow to compile.
target_sources(lpexplain PRIVATE small_algebra.cpp)
