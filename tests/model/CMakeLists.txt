lpexplain_test(model SOURCES chance_test.cpp column_warp_test.cpp cuts_test.cpp)
