# The licences of the libraries that NOTICE lists, as those libraries state them on this machine.

# A bundled library's Debian package has its licence, or names one of Debian's common ones.
file(STRINGS scripts/packages.txt bundled_packages REGEX "^build .+ bundled$")
list(TRANSFORM bundled_packages REPLACE "^build +([^ ]+) .*" "\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/packages.txt)

# lpexplain_install_licences(<folder> <component> <origin>...)
# An origin is debian, arrow, cuda or nanobind.
function(lpexplain_install_licences folder component)
  set(there DESTINATION ${folder} COMPONENT ${component})
  if(debian IN_LIST ARGN)
    # Optional, so that other systems can build for themselves. tests/wheel misses none in a wheel.
    foreach(package IN LISTS bundled_packages)
      install(FILES /usr/share/doc/${package}/copyright ${there} RENAME ${package}.txt OPTIONAL)
    endforeach()
    install(FILES /usr/share/common-licenses/MPL-2.0 ${there} RENAME MPL-2.0.txt OPTIONAL)
  endif()

  if(arrow IN_LIST ARGN)
    file(GLOB licences ${pyarrow_folder}-*.dist-info/licenses/*)
    install(FILES ${licences} DESTINATION ${folder}/arrow COMPONENT ${component})
  endif()

  if(cuda IN_LIST ARGN AND LPEXPLAIN_CUDA)
    find_file(LPEXPLAIN_CUB_HEADER cub/version.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
    file(READ ${LPEXPLAIN_CUB_HEADER} header)
    string(FIND "${header}" "*/" end)
    string(SUBSTRING "${header}" 0 ${end} first_comment)
    file(WRITE ${PROJECT_BINARY_DIR}/cub.txt "${first_comment}*/\n")
    install(FILES ${PROJECT_BINARY_DIR}/cub.txt ${there})
    # NVIDIA's installer and its wheels each have their own place for the agreement.
    file(GLOB agreements ${CUDAToolkit_BIN_DIR}/../EULA.txt
      ${CUDAToolkit_BIN_DIR}/../dist-info/nvidia_cuda_runtime-*/licenses/License.txt)
    install(FILES ${agreements} ${there} RENAME cuda.txt)
  endif()

  if(nanobind IN_LIST ARGN)
    file(GLOB licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
    install(FILES ${licence} ${there} RENAME nanobind.txt)
  endif()
endfunction()
