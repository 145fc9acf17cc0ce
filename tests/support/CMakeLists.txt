# Every test program links this.
add_library(test_files STATIC files.cpp)
target_compile_definitions(test_files PRIVATE LPEXPLAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(test_files PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_files PUBLIC GTest::gtest)

# For tests that run the command: lpexplain_test(... LIBRARIES test_command).
if(TARGET lpexplain_cli)
  add_library(test_command STATIC command.cpp)
  target_compile_definitions(test_command PRIVATE LPEXPLAIN_COMMAND="$<TARGET_FILE:lpexplain_cli>")
  target_link_libraries(test_command PUBLIC test_files PRIVATE GTest::gmock)
  add_dependencies(test_command lpexplain_cli)
endif()
