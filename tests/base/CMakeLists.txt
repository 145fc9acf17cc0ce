lpexplain_test(base SOURCES number_text_test.cpp)
