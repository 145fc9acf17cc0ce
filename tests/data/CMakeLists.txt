lpexplain_test(data SOURCES array_table_test.cpp)
