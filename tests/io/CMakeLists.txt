# The fuzzers link this too.
add_library(io_invariants STATIC)
lpexplain_sources(io_invariants invariants.cpp packing.cpp)
target_include_directories(io_invariants PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(io_invariants PUBLIC lpexplain::io lpexplain_internal)

# It writes the .mat files that the tests read.
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)

lpexplain_test(io
  SOURCES
    categories_test.cpp
    cells_test.cpp
    codes_test.cpp
    columns_test.cpp
    command_test.cpp
    formats_test.cpp
    joined_test.cpp
    label_tests_test.cpp
    lost_causes_test.cpp
    outliers_test.cpp
    property_test.cpp
    public_data_test.cpp
    reading.cpp
    records_test.cpp
    rows_test.cpp
    text_test.cpp
    times_test.cpp
    types_test.cpp
  LIBRARIES io_invariants test_command PkgConfig::matio)
target_compile_definitions(io_test PRIVATE LPEXPLAIN_COMMAND="$<TARGET_FILE:lpexplain_cli>")

option(LPEXPLAIN_FUZZ "Build the fuzzer, with Clang" OFF)
if(LPEXPLAIN_FUZZ)
  add_subdirectory(${PROJECT_SOURCE_DIR}/fuzz fuzz)
endif()
