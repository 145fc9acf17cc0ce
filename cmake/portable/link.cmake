# Links the wheel against the libraries of glibc 2.28 and GCC 7, which scripts/make-wheel has put in
# LPEXPLAIN_OLD_SYSTEM. Nothing is compiled differently, so the wheel has the machine code that the
# release build tests and times. A call that those libraries lack fails to link.

set(old_libraries ${LPEXPLAIN_OLD_SYSTEM}/runtime/lib)
set(sysroot ${LPEXPLAIN_OLD_SYSTEM}/runtime/x86_64-conda-linux-gnu/sysroot)

# As manylinux's own compilers do: the system's libstdc++ first, so that a process has one run time
# for exceptions, and from the archive only what is newer, such as std::filesystem.
file(GLOB newer_cxx ${old_libraries}/gcc/*/*/libstdc++.a)
file(CONFIGURE OUTPUT old_system/libstdc++.so CONTENT
  "GROUP(${old_libraries}/libstdc++.so.6 ${newer_cxx} -lpthread AS_NEEDED(-ldl -lrt))\n")

add_library(lpexplain_old_system OBJECT ${CMAKE_CURRENT_LIST_DIR}/newer_glibc.cpp)
set(folders ${PROJECT_BINARY_DIR}/old_system ${old_libraries} ${sysroot}/usr/lib64 ${sysroot}/lib64)
list(JOIN folders : search_path)
list(TRANSFORM folders PREPEND -L)
target_link_options(lpexplain_old_system INTERFACE --sysroot=${sysroot} -B${sysroot}/usr/lib64
  ${folders} LINKER:-rpath-link=${search_path},--exclude-libs=ALL)

foreach(target IN ITEMS lpexplain_cli lpexplain_python lpexplain_arrow lpexplain_cuda)
  if(TARGET ${target})
    target_link_libraries(${target} PRIVATE lpexplain_old_system)
  endif()
endforeach()

# Debian's builds of these two need a later glibc.
set(bundled ${LPEXPLAIN_OLD_SYSTEM}/bundled/lib)
set_target_properties(TBB::tbb PROPERTIES IMPORTED_LOCATION_NONE ${bundled}/libtbb.so.12)
set_target_properties(fmt::fmt PROPERTIES IMPORTED_LOCATION_NONE ${bundled}/libfmt.so.9)
# auditwheel copies them from here into the wheel, and replaces the path.
set_target_properties(lpexplain_python PROPERTIES INSTALL_RPATH ${bundled})

# Where this machine has its toolkit says nothing about others.
if(LPEXPLAIN_CUDA)
  set_target_properties(lpexplain_cuda PROPERTIES INSTALL_RPATH /usr/local/cuda/lib64)
endif()
