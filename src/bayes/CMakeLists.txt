find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

lpexplain_sources(lpexplain
  bayes_table.cpp
  cell_buffer.cpp
  column_choice.cpp
  gaussian.cpp
  label_reader.cpp
  multinomial.cpp
  naive_bayes.cpp
  table_pass.cpp
  tokens.cpp
  unseen_values.cpp)
target_include_directories(lpexplain SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
