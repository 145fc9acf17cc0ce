// What libraries that share no code with the stages give. ask_peers.py makes the JSON files.
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "lpexplain/matrix.hpp"
#include "support/files.hpp"

namespace lpexplain::test {

using PeerValues = nlohmann::json;

inline PeerValues peer_values(const std::string& stage) {
  return PeerValues::parse(read_file(source_path("tests/stages/" + stage + "/peers.json")));
}

template <class T>
Matrix<T> peer_matrix(const PeerValues& rows, std::size_t copies = 1) {
  Matrix<T> matrix(copies * rows.size(), rows[0].size());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    std::ranges::copy(rows[row % rows.size()].get<std::vector<T>>(), matrix.row(row).begin());
  }
  return matrix;
}

inline double largest_difference(const Matrix<float>& found, const Matrix<float>& expected) {
  if (found.rows() != expected.rows() || found.columns() != expected.columns()) return INFINITY;
  double largest = 0;
  for (std::size_t k = 0; k < expected.cells().size(); ++k) {
    const double difference = std::abs(found.cells()[k] - expected.cells()[k]);
    largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
  }
  return largest;
}

}  // namespace lpexplain::test
