#include "report/density.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

namespace lpexplain {
namespace {

constexpr int grid_rows = canvas::height / Density::square;
constexpr int grid_columns = canvas::width / Density::square + 4;  // So that the blur can die out.
constexpr float contour_level = 0.45F;

/// Blurs along the rows (`step` 1) or down the columns (`step` = a row's length).
void blur(std::span<float> cells, std::size_t step) {
  constexpr std::array<float, 7> weights = {1, 6, 15, 20, 15, 6, 1};
  const std::vector<float> sharp(cells.begin(), cells.end());
  for (std::size_t k = 3 * step; k + 3 * step < cells.size(); ++k) {
    float sum = 0;
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
      sum += weights[tap] * sharp[k + tap * step - 3 * step];
    }
    cells[k] = sum / 64;
  }
}

/// Marching squares. Edge 2k joins cell k to the cell on its right, and edge 2k + 1 to the one
/// below. For each edge that the contour crosses, gives the next such edge; else -1.
std::vector<int> link_crossings(std::span<const float> field) {
  std::vector<int> next(2 * field.size(), -1);
  std::vector<std::uint8_t> full(field.size());
  std::ranges::transform(field, full.begin(), [](float cell) { return cell >= contour_level; });
  for (int k = 0; k + grid_columns + 1 < std::ssize(field); ++k) {
    if ((full[k] + full[k + 1] + full[k + grid_columns] + full[k + grid_columns + 1]) % 4 == 0)
      continue;
    const std::array corners = {k, k + 1, k + grid_columns + 1, k + grid_columns};  // Clockwise.
    const std::array edges = {2 * k, 2 * k + 3, 2 * (k + grid_columns), 2 * k + 1};
    const auto inside = [&](int corner) { return full[corners[corner % 4]] != 0; };
    for (int side = 0; side < 4; ++side) {
      if (!inside(side) || inside(side + 1)) continue;
      int exit = side + 1;
      while (!inside(exit + 1)) ++exit;
      next[edges[side]] = edges[exit % 4];
    }
  }
  return next;
}

Spot crossing(std::span<const float> field, int edge) {
  const int cell = edge / 2;
  const bool down = edge % 2 == 1;
  const float along =
      (contour_level - field[cell]) / (field[cell + (down ? grid_columns : 1)] - field[cell]);
  const auto unit = [](int index, float offset) {
    return static_cast<int>(
        std::lround((static_cast<float>(index) + 0.5F + offset) * Density::square));
  };
  return {unit(cell % grid_columns, down ? 0 : along), unit(cell / grid_columns, down ? along : 0)};
}

/// Path data for the closed contours of `field`, but for specks.
std::string trace_contours(std::span<const float> field) {
  std::vector<int> next = link_crossings(field);
  std::string path;
  for (int start = 0; start < std::ssize(next); ++start) {
    if (next[start] < 0) continue;
    std::vector<Spot> loop;
    for (int edge = start; next[edge] >= 0; edge = std::exchange(next[edge], -1)) {
      loop.push_back(crossing(field, edge));
    }
    if (loop.size() < 10) continue;
    fmt::format_to(std::back_inserter(path), "M{} {}l", loop[0].x, loop[0].y);
    for (std::size_t k = 2; k < loop.size(); k += 2) {
      fmt::format_to(std::back_inserter(path), "{: }{: }", loop[k].x - loop[k - 2].x,
                     loop[k].y - loop[k - 2].y);
    }
    path += 'z';
  }
  return path;
}

}  // namespace

Density::Density(std::span<const Spot> spots) : counts_(grid_rows, grid_columns) {
  for (const Spot spot : spots) ++counts_(spot.y / square, spot.x / square);
  outline_ = fullness(1);
}

/// Counts are capped before the blur, so that a heap of rows does not bleed over where there are
/// none, such as the far side of a threshold.
Matrix<float> Density::fullness(float full) const {
  Matrix<float> field = counts_;
  for (float& cell : field.cells()) cell = std::min(cell / full, 1.0F);
  blur(field.cells(), 1);
  blur(field.cells(), grid_columns);
  return field;
}

bool Density::covers(Spot spot) const {
  return outline_(spot.y / square, spot.x / square) >= contour_level + 0.15F;
}

std::string Density::draw() const {
  std::string shapes;
  for (const float full : {1.0F, 6.0F, 18.0F, 54.0F, 162.0F}) {
    const std::string path = trace_contours(fullness(full).cells());
    if (path.empty()) break;
    shapes += fmt::format(R"(<path class="density" d="{}"/>)", path);
  }
  return shapes;
}

}  // namespace lpexplain
