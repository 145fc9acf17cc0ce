# What a wheel holds beside its Python files.

if(LPEXPLAIN_OLD_SYSTEM)
  include(cmake/portable/link.cmake)
endif()

install(TARGETS lpexplain_python DESTINATION lpexplain/_native)
lpexplain_install_licences(${SKBUILD_METADATA_DIR}/licenses/libraries Unspecified
  debian arrow cuda nanobind)

# The command is the program itself, with its own copies of some libraries. auditwheel would put a
# Python script in its place if it needed any from outside the wheel; the second path is where
# auditwheel finds them, before the wheel is installed.
set(command_modules ${SKBUILD_DATA_DIR}/lib/lpexplain)
set_target_properties(lpexplain_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/lpexplain;$ORIGIN/../data/lib/lpexplain")
install(TARGETS lpexplain_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})

# install_copy(<shared library> <the name that programs ask for>)
function(install_copy library name)
  file(REAL_PATH ${library} library)
  install(FILES ${library} DESTINATION ${command_modules} RENAME ${name})
endfunction()

install_copy(${CCTZ_LIBRARY} libcctz.so.2)
foreach(library IN ITEMS TBB::tbb fmt::fmt)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    get_target_property(file ${library} LOCATION)
    install_copy(${file} $<TARGET_SONAME_FILE_NAME:${library}>)
  endif()
endforeach()

# The command and the extension each look for a module at ../lib/lpexplain, so each has a copy. This
# path goes through _native, so that it leads nowhere from the command's copy, and not out of its prefix.
set(extension_modules lpexplain/lib/lpexplain)
set(site_packages $ORIGIN/../../_native/../..)

# The extension takes Arrow from an installed pyarrow of the same version, so that a process has it
# only once, and else from the command.
lpexplain_install_arrow(${command_modules} Unspecified)
install(TARGETS lpexplain_arrow DESTINATION ${extension_modules})
set_target_properties(lpexplain_arrow PROPERTIES
  INSTALL_RPATH "$ORIGIN;${site_packages}/pyarrow;${site_packages}/../../../lib/lpexplain")

if(LPEXPLAIN_CUDA)
  install(TARGETS lpexplain_cuda DESTINATION ${command_modules})
  install(TARGETS lpexplain_cuda DESTINATION ${extension_modules})

  # The libraries of the extra `cuda` come before a toolkit's. The command cannot know its Python.
  set(folders ${site_packages})
  foreach(minor RANGE 11 20)
    list(APPEND folders $ORIGIN/../python3.${minor}/site-packages $ORIGIN/../python3.${minor}/dist-packages)
  endforeach()
  list(TRANSFORM folders APPEND /nvidia/cu13/lib)
  get_target_property(toolkit lpexplain_cuda INSTALL_RPATH)
  set_target_properties(lpexplain_cuda PROPERTIES INSTALL_RPATH "${folders};${toolkit}")
endif()
