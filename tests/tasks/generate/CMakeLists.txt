lpexplain_test(generate SOURCES generate_test.cpp)
