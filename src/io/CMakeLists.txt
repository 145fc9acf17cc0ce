find_package(EXPAT REQUIRED)
find_package(FastFloat REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

# The readers' libraries are linked from their archives where all are installed. Shared, HDF5 alone
# loads some 30 others, down to curl and Kerberos, and that takes longer than explaining a small table.
set(reader_libraries)
foreach(name IN ITEMS hdf5_serial sz aec minizip expat deflate z)
  find_library(LPEXPLAIN_${name}_ARCHIVE lib${name}.a)
  list(APPEND reader_libraries ${LPEXPLAIN_${name}_ARCHIVE})
endforeach()
if(reader_libraries MATCHES "-NOTFOUND")
  message(STATUS "Linking the readers' libraries as shared ones, which start more slowly")
  set(reader_libraries PkgConfig::hdf5 PkgConfig::minizip PkgConfig::deflate EXPAT::EXPAT ZLIB::ZLIB)
endif()

add_library(lpexplain_io STATIC)
add_library(lpexplain::io ALIAS lpexplain_io)
# One list, so that a unity build inlines the reading of a cell into the loops over cells.
lpexplain_sources(lpexplain_io
  arff/arff.cpp
  arrays/arrays.cpp
  arrays/mat5.cpp
  arrays/npy.cpp
  bytes/bytes.cpp
  bytes/chunks.cpp
  bytes/decode.cpp
  bytes/lines.cpp
  bytes/unpack.cpp
  cells/cell.cpp
  cells/moment.cpp
  cells/number.cpp
  cells/units.cpp
  csv/delimited.cpp
  csv/footers.cpp
  csv/header.cpp
  csv/layout.cpp
  csv/names.cpp
  csv/split.cpp
  csv/sum_rows.cpp
  filters/cell_habits.cpp
  filters/filter_columns.cpp
  filters/value_expression.cpp
  formats.cpp
  frame/frame_rows.cpp
  frame/frame_source.cpp
  frame/memory_cells.cpp
  frame/packed_frame.cpp
  frame/read_frames.cpp
  joined/file_list.cpp
  joined/joined_source.cpp
  outliers/label_scores.cpp
  outliers/label_test.cpp
  outliers/labels.cpp
  outliers/outlier_choice.cpp
  outliers/row_list.cpp
  outliers/top_scores.cpp
  read.cpp
  source/limits.cpp
  source/message.cpp
  source/rounds.cpp
  source/source.cpp
  table/block_parser.cpp
  table/missing_codes.cpp
  table/reader.cpp
  table/roles.cpp
  table/source_records.cpp
  table/source_table.cpp
  table/spelling.cpp
  xlsx/merges.cpp
  xlsx/sheet.cpp
  xlsx/workbook.cpp
  xlsx/xml.cpp)
# Highway includes this again for each instruction set, so it stays out of the unity unit.
target_sources(lpexplain_io PRIVATE cells/simd.cpp)
# On its own, so that the Python module can leave HDF5 out.
target_sources(lpexplain_io PRIVATE arrays/mat73.cpp)
target_include_directories(lpexplain_io SYSTEM PRIVATE ${hdf5_INCLUDE_DIRS})
target_link_libraries(lpexplain_io
  PUBLIC lpexplain
  PRIVATE lpexplain_internal FastFloat::fast_float hwy::hwy TBB::tbb ${reader_libraries} ${CMAKE_DL_LIBS})

add_subdirectory(arrow)
