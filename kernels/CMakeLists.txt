target_sources(lpexplain PRIVATE cpu/cpu_backend.cpp)
target_link_libraries(lpexplain PRIVATE hwy::hwy ${CMAKE_DL_LIBS})
# Without traps to keep, the compiler may turn the Hungarian method's choices into vector blends.
# Packing a tree's counters into vectors, though, only lengthens the chain from one split to the next.
set(cpu_flags -fno-trapping-math -fno-tree-slp-vectorize)
# GCC would copy Highway's table for Compress to the stack at each call, which makes AVX2 grow trees
# nine times as slowly.
list(APPEND cpu_flags -fmerge-all-constants)
set_source_files_properties(cpu/cpu_backend.cpp TARGET_DIRECTORY lpexplain PROPERTIES
  COMPILE_OPTIONS "${cpu_flags}")

# A module fits a program only if both saw the same interface, so the version holds its hash.
set(interface backend.hpp gpu_module.hpp jobs.hpp view.hpp
  ${PROJECT_SOURCE_DIR}/include/lpexplain/device_profile.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interface})
set(hash "")
foreach(header IN LISTS interface)
  file(READ ${header} text)
  string(SHA256 hash "${hash}${text}")
endforeach()
string(SUBSTRING ${hash} 0 12 hash)
configure_file(module_version.hpp.in module_version.hpp @ONLY)
target_include_directories(lpexplain_internal INTERFACE ${CMAKE_CURRENT_BINARY_DIR})

if(LPEXPLAIN_CUDA)
  add_subdirectory(cuda)
endif()
