# `cmake --install` and `cpack`. The components are command, dev, arrow and cuda.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# install_notices(<component> <its Debian package> <where its libraries are from>)
function(install_notices component package origin)
  set(folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/${package})
  install(FILES LICENSE NOTICE DESTINATION ${folder} COMPONENT ${component})
  install(FILES NOTICE DESTINATION ${folder} RENAME copyright COMPONENT ${component})
  lpexplain_install_licences(${folder}/libraries ${component} ${origin})
endfunction()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lpexplain)
set(archives lpexplain)
set(outside_libraries ${UTF8PROC_LIBRARY} TBB::tbb fmt::fmt ${CMAKE_DL_LIBS})
if(LPEXPLAIN_READERS)
  install(TARGETS lpexplain_cli DESTINATION bin COMPONENT command)
  install_notices(command lpexplain debian)
  list(PREPEND archives lpexplain_frame lpexplain_io)
  get_directory_property(readers DIRECTORY src/io DEFINITION reader_libraries)
  if(readers MATCHES "::")  # Shared ones, whose targets a user's project does not have.
    set(readers hdf5_serial minizip deflate expat z)
  endif()
  list(PREPEND outside_libraries ${readers})
endif()

if(LPEXPLAIN_ARROW)
  list(APPEND outside_libraries ${CCTZ_LIBRARY})
  lpexplain_install_arrow(lib/lpexplain arrow)
  install_notices(arrow lpexplain-arrow arrow)
endif()

# The engine looks for it at ../lib/lpexplain from its program, whatever the system calls lib.
if(LPEXPLAIN_CUDA)
  install(TARGETS lpexplain_cuda DESTINATION lib/lpexplain COMPONENT cuda)
  install_notices(cuda lpexplain-cuda cuda)
endif()

install(TARGETS ${archives} DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT dev)
install(DIRECTORY include/lpexplain TYPE INCLUDE COMPONENT dev)
install_notices(dev liblpexplain-dev debian)

# Not install(EXPORT), which would have users find every header-only library of the build.
configure_package_config_file(cmake/install_package.cmake.in lpexplainConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(lpexplainConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lpexplainConfig.cmake ${PROJECT_BINARY_DIR}/lpexplainConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT dev)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The lpexplain maintainers")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME lpexplain)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_DEV_PACKAGE_NAME liblpexplain-dev)
  set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
  string(JOIN ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS libaec-dev libcctz-dev libdeflate-dev libexpat1-dev
    libfmt-dev libhdf5-dev libminizip-dev libtbb-dev libutf8proc-dev zlib1g-dev)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_RECOMMENDS lpexplain-arrow)
  set(CPACK_DEBIAN_ARROW_PACKAGE_DEPENDS "lpexplain (= ${PROJECT_VERSION}), tzdata")
  set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "lpexplain (= ${PROJECT_VERSION})")
  include(CPack)
endif()
