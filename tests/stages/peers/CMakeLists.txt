lpexplain_test(expected SOURCES expected_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
