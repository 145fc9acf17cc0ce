lpexplain_test(runtime SOURCES device_choice_test.cpp engine_test.cpp limits_test.cpp random_test.cpp)
