lpexplain_sources(lpexplain column_scale.cpp engine.cpp progress.cpp scores.cpp threads.cpp)
# Alone, as Eigen is slow to compile.
target_sources(lpexplain PRIVATE small_algebra.cpp)
