lpexplain_test(table SOURCES array_table_test.cpp)
