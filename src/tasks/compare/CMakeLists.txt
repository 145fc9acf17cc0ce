lpexplain_sources(lpexplain changes.cpp compare.cpp division.cpp parts.cpp relations.cpp views.cpp
                  volume.cpp)
