lpexplain_sources(lpexplain crowds.cpp fingerprints.cpp refine.cpp strays.cpp)
