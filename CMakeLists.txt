cmake_minimum_required(VERSION 3.25)
project(lpexplain VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Explains why rows of a table are outliers")

option(LPEXPLAIN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LPEXPLAIN_BENCHMARKS "Build the kernel benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LPEXPLAIN_READERS "Build the file readers, and the command that needs them" ON)
option(LPEXPLAIN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

include(cmake/build_rules.cmake)
include(cmake/cuda.cmake)
if(LPEXPLAIN_READERS)
  include(cmake/arrow.cmake)
endif()

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_library(lpexplain STATIC)
add_library(lpexplain::lpexplain ALIAS lpexplain)
target_compile_features(lpexplain PUBLIC cxx_std_20)
target_include_directories(lpexplain PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lpexplain PRIVATE lpexplain_internal)

add_subdirectory(kernels)
add_subdirectory(src)

if(LPEXPLAIN_SANITIZE)
  include(cmake/quick_sanitize.cmake)
endif()

include(cmake/licences.cmake)
if(SKBUILD)
  include(cmake/install_wheel.cmake)
else()
  include(cmake/install.cmake)
endif()

if(LPEXPLAIN_BENCHMARKS)
  add_subdirectory(bench/kernels)
  add_subdirectory(bench/features)
  add_subdirectory(bench/reading)
endif()

if(LPEXPLAIN_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
