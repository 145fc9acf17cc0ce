lpexplain_test(method SOURCES column_warp_test.cpp cuts_test.cpp judge_test.cpp stages_test.cpp)
