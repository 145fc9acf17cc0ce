# Built by pip, through scikit-build-core.
if(NOT SKBUILD)
  return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
find_package(FastFloat REQUIRED)

# nanobind's own code is not written for the project's warnings.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
# One build serves every Python from 3.11, with the part of nanobind that cannot in a package of its
# own. A Python with no stable ABI, such as a free-threaded one, gets that part linked in.
if(SKBUILD_SABI_VERSION)
  set(backend BACKEND_MODULE nanobind_backend)
endif()
nanobind_add_module(lpexplain_python NOMINSIZE NB_SUPPRESS_WARNINGS ${backend})
target_compile_options(lpexplain_python PRIVATE ${host_flags})
lpexplain_sources(lpexplain_python
  assignment.cpp classifier.cpp comparison.cpp forest.cpp keywords.cpp module.cpp pictures.cpp
  results.cpp settings.cpp tables.cpp without_hdf5.cpp)
set_target_properties(lpexplain_python PROPERTIES OUTPUT_NAME core)
target_compile_definitions(lpexplain_python PRIVATE LPEXPLAIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(lpexplain_python PRIVATE lpexplain::frame lpexplain_arrow_headers lpexplain_internal FastFloat::fast_float)
target_link_options(lpexplain_python PRIVATE LINKER:--exclude-libs=ALL)
