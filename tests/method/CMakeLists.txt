lpexplain_test(method SOURCES scale_test.cpp column_warp_test.cpp cuts_test.cpp judge_test.cpp stages_test.cpp)
