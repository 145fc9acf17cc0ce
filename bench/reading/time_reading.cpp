// Times the reader's two inner loops on a CSV of numbers, on one thread and block by block as the
// reader runs them. bench/peers/read_csv.py sets them beside Arrow's reader.
//
//     time_reading FILE.csv
//
// Prints the seconds to split the text, to convert its cells, and to convert them with fast_float.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <stdexcept>
#include <vector>

#include "io/cells/simd.hpp"
#include "io/formats.hpp"

namespace lpexplain::io {
namespace {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// As the reader does: what the vectors leave goes to fast_float.
void convert_on_vectors(const Block& block, std::vector<double>& values) {
  std::vector<DecimalColumn> columns;
  columns.reserve(block.columns);
  for (std::size_t k = 0; k < block.columns; ++k)
    columns.push_back({k, '.', &values[k * block.rows]});
  simd().read_decimals(block.whole_text, block.cells, block.columns, columns);
  for (const DecimalColumn& of : columns) {
    replace_nans({of.values, block.rows}, [&](std::size_t row) {
      double value = no_value;
      read_plain_number(block.cells[row * block.columns + of.column], '.', value);
      return value;
    });
  }
}

void convert_with_fast_float(const Block& block, std::vector<double>& values) {
  for (std::size_t row = 0; row < block.rows; ++row) {
    for (std::size_t k = 0; k < block.columns; ++k) {
      const std::string_view cell = block.cells[row * block.columns + k];
      fast_float::from_chars(cell.data(), cell.data() + cell.size(), values[k * block.rows + row]);
    }
  }
}

void time_reading(const char* path) {
  const Context one_thread{.threads = 1};
  std::unique_ptr<Source> source;
  double split =
      seconds_of([&] { source = open_source(Bytes::open(path, one_thread), {}, one_thread); });
  double vectors = 0, library = 0;
  Block block;
  std::vector<double> ours, theirs;
  for (std::size_t index = 0; index < source->info.blocks; ++index) {
    split += seconds_of([&] { source->read(index, block); });
    ours.resize(block.cells.size());
    theirs.resize(block.cells.size());
    vectors += seconds_of([&] { convert_on_vectors(block, ours); });
    library += seconds_of([&] { convert_with_fast_float(block, theirs); });
    if (ours != theirs) throw std::runtime_error("the two ways give different numbers");
  }
  fmt::print("{} {} {} {}\n", split, vectors, library, simd().name);
}

}  // namespace
}  // namespace lpexplain::io

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("give one CSV of numbers");
    lpexplain::io::time_reading(argv[1]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "time_reading: {}\n", error.what());
    return 1;
  }
}
