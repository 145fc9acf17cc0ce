#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bayes/likelihood.hpp"

namespace lpexplain {

/// Some numbers in brief. A variance would overflow where a deviation does not.
struct Moments {
  /// Larger numbers count as this large, so that the difference of any two is finite.
  static constexpr double largest = 4e307;

  std::uint64_t count = 0;
  double mean = 0;
  double deviation = 0;  ///< The root of the mean square about `mean`.
};

/// The likelihood of a number: one normal distribution for each class.
class Gaussian {
 public:
  using Cells = std::span<const double>;

  explicit Gaussian(double variance_floor) : variance_floor_(variance_floor) {}

  void insert_class(std::size_t position);
  void learn(Cells cells, const ClassRows& members);
  /// `positions` says where each of `other`'s classes stands here.
  void merge(const Gaussian& other, std::span<const std::size_t> positions);

  /// `scores` is classes x rows.
  void add_log_likelihoods(Cells cells, Matrix<double>& scores) const;
  [[nodiscard]] std::vector<Evidence> evidence(const Cell& cell, RivalClasses rivals) const;

  [[nodiscard]] const std::vector<Moments>& moments() const { return classes_; }
  void add_moments(std::size_t class_index, const Moments& moments);

 private:
  class Density;

  /// One for each class, or none if the column never varied and so says nothing.
  [[nodiscard]] std::vector<Density> densities() const;

  double variance_floor_;
  std::vector<Moments> classes_;
};

}  // namespace lpexplain
