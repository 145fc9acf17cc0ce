#include <fmt/core.h>

#include <bit>
#include <span>
#include <string>
#include <type_traits>

#include "lpexplain/report.hpp"

namespace lpexplain {
namespace {

/// NumPy's format, version 1.0.
template <class T>
std::string npy_bytes(std::span<const T> cells, std::string_view shape) {
  static_assert(std::endian::native == std::endian::little && sizeof(T) == 4);
  constexpr std::size_t header_size = 118;  // With the 10 bytes before it, a multiple of 64.
  std::string header = fmt::format("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}), }}",
                                   std::is_floating_point_v<T> ? 'f' : 'i', shape);
  header.resize(header_size - 1, ' ');

  std::string bytes = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, header_size, 0};
  bytes.append(header).append("\n");
  if (!cells.empty()) bytes.append(reinterpret_cast<const char*>(cells.data()), cells.size_bytes());
  return bytes;
}

template <class T>
std::string npy_bytes(const Matrix<T>& matrix) {
  return npy_bytes(matrix.cells(), fmt::format("{}, {}", matrix.rows(), matrix.columns()));
}

}  // namespace

std::vector<NamedFile> to_npy(const StageArrays& arrays) {
  std::vector<NamedFile> files;
  files.push_back({"X.npy", npy_bytes(arrays.scores)});
  files.push_back({"SQ.npy", npy_bytes(arrays.top_pairs)});
  files.push_back({"V.npy", npy_bytes(arrays.vectors)});
  files.push_back({"S.npy", npy_bytes(arrays.similarity)});
  files.push_back({"W.npy", npy_bytes(arrays.weights)});
  files.push_back({"pairs.npy", npy_bytes(arrays.pairs)});
  files.push_back({"matched.npy", npy_bytes(std::span(arrays.matched),
                                            fmt::format("{},", arrays.matched.size()))});
  return files;
}

}  // namespace lpexplain
