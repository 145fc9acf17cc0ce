lpexplain_sources(lpexplain progress.cpp threads.cpp)
