lpexplain_sources(lpexplain group_reason.cpp limit.cpp rule_search.cpp rules.cpp)
