find_package(GTest REQUIRED)
include(GoogleTest)

# lpexplain_test(<name> SOURCES <file>... [LIBRARIES <target>...])
# One test program for one folder.
function(lpexplain_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test)
  lpexplain_sources(${name}_test ${arg_SOURCES})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE LPEXPLAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE
    lpexplain lpexplain_internal test_files GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # A test's time goes into the library, but for those that compute a kernel's results again.
  if(NOT name MATCHES "^(conformance|gpu|simulator)$")
    target_compile_options(${name}_test PRIVATE -O0)
  endif()
  target_compile_options(${name}_test PRIVATE ${unchecked_pointers})  # Set for the sanitizers.
  gtest_discover_tests(${name}_test NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

if(LPEXPLAIN_READERS)
  lpexplain_subfolders()
else()
  lpexplain_subfolders(io cli)
endif()
