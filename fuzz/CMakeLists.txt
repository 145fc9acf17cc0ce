target_compile_options(lpexplain_io PRIVATE -fsanitize=fuzzer-no-link)
# The engine is not under test, and takes minutes to compile with Clang's sanitizers.
target_compile_options(lpexplain PRIVATE -O0 -g0 -fno-sanitize=all)

foreach(parser IN ITEMS arff cell csv cuts mat npy rows sheet)
  add_executable(fuzz_${parser} fuzzer.cpp)
  target_compile_definitions(fuzz_${parser} PRIVATE LPEXPLAIN_FUZZ_TARGET="${parser}")
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${parser} PRIVATE io_invariants)
  list(APPEND fuzzers fuzz_${parser})
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})
