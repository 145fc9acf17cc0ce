lpexplain_sources(lpexplain assign.cpp filing.cpp forests.cpp make_model.cpp)
