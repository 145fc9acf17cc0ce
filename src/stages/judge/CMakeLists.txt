lpexplain_sources(lpexplain judge.cpp)
