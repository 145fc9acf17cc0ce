find_package(EXPAT REQUIRED)
find_package(FastFloat REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)

# The readers' libraries are linked from their archives where all are installed. Shared, matio alone
# loads 34 others, down to curl and Kerberos, and that takes longer than explaining a small table.
set(reader_libraries)
foreach(name IN ITEMS matio hdf5_serial sz aec minizip uchardet expat deflate z)
  find_library(LPEXPLAIN_${name}_ARCHIVE lib${name}.a)
  list(APPEND reader_libraries ${LPEXPLAIN_${name}_ARCHIVE})
endforeach()
if(reader_libraries MATCHES "-NOTFOUND")
  message(STATUS "Linking the readers' libraries as shared ones, which start more slowly")
  set(reader_libraries PkgConfig::matio PkgConfig::minizip PkgConfig::uchardet
      PkgConfig::deflate EXPAT::EXPAT ZLIB::ZLIB)
endif()

add_library(lpexplain_io STATIC)
add_library(lpexplain::io ALIAS lpexplain_io)
lpexplain_sources(lpexplain_io
  arff.cpp
  arrays.cpp
  block_parser.cpp
  bytes.cpp
  cell.cpp
  decode.cpp
  delimited.cpp
  file_records.cpp
  file_table.cpp
  formats.cpp
  header.cpp
  labels.cpp
  layout.cpp
  limits.cpp
  lines.cpp
  mat5.cpp
  mat73.cpp
  message.cpp
  missing_codes.cpp
  moment.cpp
  names.cpp
  npy.cpp
  number.cpp
  outlier_choice.cpp
  profile.cpp
  read.cpp
  record_numbers.cpp
  roles.cpp
  row_list.cpp
  sheet.cpp
  source.cpp
  spelling.cpp
  split.cpp
  stretches.cpp
  survey.cpp
  top_scores.cpp
  unpack.cpp
  waves.cpp
  workbook.cpp
  xml.cpp)
# Highway includes this again for each instruction set, so it stays out of the unity unit.
target_sources(lpexplain_io PRIVATE simd.cpp)
# So that a program that reads no files, such as the Python module, can leave matio out.
target_compile_options(lpexplain_io PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(lpexplain_io SYSTEM PRIVATE ${matio_INCLUDE_DIRS} ${uchardet_INCLUDE_DIRS})
target_link_libraries(lpexplain_io
  PUBLIC lpexplain
  PRIVATE lpexplain_internal FastFloat::fast_float hwy::hwy TBB::tbb ${reader_libraries} ${CMAKE_DL_LIBS})
