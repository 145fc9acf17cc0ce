# A project of its own, which builds against the installed library.
cmake_minimum_required(VERSION 3.25)
project(explain_file LANGUAGES CXX)

find_package(lpexplain 0.1 REQUIRED)
add_executable(explain_file explain_file.cpp)
target_link_libraries(explain_file PRIVATE lpexplain::lpexplain)
