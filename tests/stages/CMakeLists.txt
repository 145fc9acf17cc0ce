# One program, and one unit, for these folders: each would spend most of its time on the same headers.
lpexplain_test(stages
  SOURCES
    blocks/blocks_test.cpp
    cluster/cluster_test.cpp
    cluster/peers_test.cpp
    embed/embed_test.cpp
    judge/judge_test.cpp
    match/match_test.cpp
    match/peers_test.cpp
    refine/refine_test.cpp
    score/peers_test.cpp
    score/score_test.cpp
    score/screening_test.cpp
    select/curves_test.cpp
    select/peers_test.cpp
    select/select_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)

lpexplain_subfolders()
