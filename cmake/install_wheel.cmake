# What a wheel holds beside its Python files.

install(TARGETS lpexplain_python DESTINATION lpexplain/_native)

# The command is the program itself, with its own copies of two libraries. auditwheel would put a
# Python script in its place if it needed any from outside the wheel; the second path is where
# auditwheel finds them, before the wheel is installed.
set_target_properties(lpexplain_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/lpexplain;$ORIGIN/../data/lib/lpexplain")
install(TARGETS lpexplain_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
foreach(library IN ITEMS TBB::tbb fmt::fmt)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    install(FILES $<TARGET_FILE:${library}> DESTINATION ${SKBUILD_DATA_DIR}/lib/lpexplain
      RENAME $<TARGET_SONAME_FILE_NAME:${library}>)
  endif()
endforeach()

# The command and the extension each look for it at ../lib/lpexplain.
if(LPEXPLAIN_CUDA)
  install(TARGETS lpexplain_cuda DESTINATION ${SKBUILD_DATA_DIR}/lib/lpexplain)
  install(TARGETS lpexplain_cuda DESTINATION lpexplain/lib/lpexplain)
endif()
