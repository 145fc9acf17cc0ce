lpexplain_sources(lpexplain group_reason.cpp limit.cpp reasons.cpp rule_search.cpp)
