lpexplain_sources(lpexplain refine.cpp regroup.cpp settle.cpp)
