lpexplain_test(explain SOURCES scale_test.cpp stages_test.cpp)
