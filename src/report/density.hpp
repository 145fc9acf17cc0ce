#pragma once

#include <span>
#include <string>

#include "lpexplain/matrix.hpp"
#include "report/canvas.hpp"

namespace lpexplain {

/// Many spots as nested shapes, darker where they are denser.
class Density {
 public:
  static constexpr int square = 8;  ///< The side of the squares that spots are counted in.

  explicit Density(std::span<const Spot> spots);

  /// Whether `spot` is well inside the outermost shape, so that it needs no dot of its own.
  [[nodiscard]] bool covers(Spot spot) const;

  [[nodiscard]] std::string draw() const;

 private:
  [[nodiscard]] Matrix<float> fullness(float full) const;

  Matrix<float> counts_;
  Matrix<float> outline_;
};

}  // namespace lpexplain
