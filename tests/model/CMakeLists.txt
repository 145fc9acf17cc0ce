lpexplain_test(model SOURCES calibration_test.cpp column_warp_test.cpp cuts_test.cpp)
