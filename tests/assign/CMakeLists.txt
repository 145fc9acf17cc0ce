lpexplain_test(assign
  SOURCES assign_test.cpp planted_halves_test.cpp saved_model_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)

if(TARGET lpexplain_cli)
  lpexplain_sources(assign_test assign_command_test.cpp)
  target_link_libraries(assign_test PRIVATE test_command)
endif()
