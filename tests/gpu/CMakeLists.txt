# For tests that include gpu/test_gpus.hpp.
add_library(test_gpus INTERFACE)

add_library(empty_module MODULE empty_module.cpp)
target_link_libraries(empty_module PRIVATE lpexplain_internal)
target_compile_definitions(test_gpus INTERFACE LPEXPLAIN_EMPTY_MODULE="$<TARGET_FILE:empty_module>")
add_dependencies(test_gpus empty_module)

if(LPEXPLAIN_CUDA)
  add_dependencies(test_gpus lpexplain_cuda)
  add_subdirectory(simulator)
endif()

lpexplain_test(gpu SOURCES agreement_test.cpp fallback_test.cpp memory_test.cpp LIBRARIES test_gpus)
if(TARGET lpexplain_cli)
  lpexplain_sources(gpu_test commands_test.cpp)
  target_link_libraries(gpu_test PRIVATE test_command nlohmann_json::nlohmann_json)
endif()
