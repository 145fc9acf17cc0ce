# Finds Apache Arrow, for Parquet and Arrow files. Debian has no package of it, so it comes from
# pyarrow, which holds the C++ libraries and their headers. `make` puts that in build/venv.

if(SKBUILD)
  set(arrow_python ${Python_EXECUTABLE})
else()
  find_program(arrow_python python3 HINTS ${PROJECT_SOURCE_DIR}/build/venv/bin NO_CACHE)
endif()
execute_process(COMMAND ${arrow_python} -c
  "import importlib.util as u; print(u.find_spec('pyarrow').submodule_search_locations[0], end='')"
  OUTPUT_VARIABLE pyarrow_folder ERROR_QUIET)
file(GLOB arrow_libraries ${pyarrow_folder}/libparquet.so.* ${pyarrow_folder}/libarrow.so.*)

if(pyarrow_folder AND arrow_libraries)
  set(LPEXPLAIN_ARROW ON)
  add_library(lpexplain_arrow_headers INTERFACE)
  target_include_directories(lpexplain_arrow_headers SYSTEM INTERFACE ${pyarrow_folder}/include)

  # Time zones.
  find_library(CCTZ_LIBRARY cctz REQUIRED)
elseif(SKBUILD)
  message(FATAL_ERROR "The Python package is built with pyarrow, and ${arrow_python} has none")
else()
  set(LPEXPLAIN_ARROW OFF)
  message(NOTICE "No pyarrow was found: building without Parquet and Arrow files")
endif()

# lpexplain_install_arrow(<folder> <component>)
# The module, with its own copies of Arrow's libraries.
function(lpexplain_install_arrow folder component)
  install(TARGETS lpexplain_arrow DESTINATION ${folder} COMPONENT ${component})
  install(FILES ${arrow_libraries} DESTINATION ${folder} COMPONENT ${component})
endfunction()
