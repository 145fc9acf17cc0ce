# With the sanitizers, compiling takes longer than testing. So only the kernels are optimised
# beyond -Og, and what is not hot not at all.

# Marking the scope of every inlined vector would triple the time to compile the kernels.
set_property(SOURCE kernels/cpu/cpu_backend.cpp APPEND PROPERTY COMPILE_OPTIONS
  -O1 -fno-sanitize-address-use-after-scope)

# Checking each pointer for null and alignment takes a third of the time in code that is mostly
# libraries' templates, as the tests are too. ASan still stops where a null is read.
set(unchecked_pointers -fno-sanitize=null,alignment)
set_property(SOURCE src/base/small_algebra.cpp APPEND PROPERTY COMPILE_OPTIONS ${unchecked_pointers})

set(cold -O0 ${unchecked_pointers})
set(unity ${PROJECT_BINARY_DIR}/CMakeFiles/lpexplain.dir/Unity)
set_property(SOURCE ${unity}/unity_bench_cxx.cxx ${unity}/unity_persist_cxx.cxx
  ${unity}/unity_report_cxx.cxx src/persist/saved.cpp APPEND PROPERTY COMPILE_OPTIONS ${cold})
if(LPEXPLAIN_READERS)
  target_compile_options(lpexplain_cli PRIVATE ${cold})
  target_compile_options(lpexplain_frame PRIVATE -O0)
endif()

# Kernels that this processor cannot run would be compiled for nothing.
file(STRINGS /proc/cpuinfo avx512 REGEX avx512vl LIMIT_COUNT 1)
if(NOT avx512)
  set_property(SOURCE kernels/cpu/cpu_backend.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    HWY_BROKEN_TARGETS=HWY_AVX3)
endif()
