lpexplain_sources(lpexplain embed.cpp)
