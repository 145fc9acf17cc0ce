#include "lpexplain/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "base/progress.hpp"
#include "base/threads.hpp"
#include "lpexplain/error.hpp"
#include "runtime/random.hpp"
#include "tasks/generate/shapes.hpp"

namespace lpexplain {
namespace {

// Each row draws from the stream of its own number, so the layout takes one that no row has.
constexpr std::uint64_t layout_stream = std::numeric_limits<std::uint64_t>::max();
constexpr std::size_t largest_side = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t generated_rows_per_slice = 65'536;
constexpr std::size_t generated_rows_per_task = 512;

struct Layout {
  std::vector<std::size_t> columns;  // Entries 2k and 2k + 1 are pair k.
  std::vector<double> scales;
  std::map<std::size_t, std::size_t> group_of_row;  // Outliers only.
};

void check_fit(const GenerateOptions& options) {
  if (options.rows > largest_side || options.features > largest_side) {
    throw InputError(fmt::format("a generated table has at most {} rows or columns", largest_side));
  }
  if (options.sizes.size() > options.features / 2) {
    throw InputError(fmt::format("{} groups need 2 columns each, and there are {} in all",
                                 options.sizes.size(), options.features));
  }
  std::size_t free_rows = options.rows;
  for (const std::size_t size : options.sizes) {
    if (size > free_rows) {
      throw InputError(fmt::format("the groups do not fit in {} rows", options.rows));
    }
    free_rows -= size;
  }
}

Layout draw_layout(const GenerateOptions& options) {
  RandomStream random(options.seed, Purpose::generated_table, layout_stream);
  Layout layout;
  for (std::size_t column = 0; column < options.features; ++column) {
    layout.columns.push_back(column);
    std::swap(layout.columns.back(), layout.columns[random.below(column + 1)]);
    layout.scales.push_back(std::pow(10.0, 5.0 * random.unit() - 2));
  }
  for (std::size_t group = 0; group < options.sizes.size(); ++group) {
    const std::size_t wanted = layout.group_of_row.size() + options.sizes[group];
    while (layout.group_of_row.size() < wanted) {
      layout.group_of_row.try_emplace(random.below(options.rows), group);
    }
  }
  return layout;
}

void draw_row(const GenerateOptions& options, const Layout& layout, std::size_t row,
              std::span<double> cells) {
  RandomStream random(options.seed, Purpose::generated_table, row);
  const auto outlier = layout.group_of_row.find(row);
  for (std::size_t pair = 0; 2 * pair < cells.size(); ++pair) {
    const auto shape = static_cast<Shape>(pair % shape_count);
    const bool faulty = outlier != layout.group_of_row.end() && outlier->second == pair;
    const ShapePoint point =
        faulty ? faulty_point(shape, options.kind, random) : ordinary_point(shape, random);
    // An odd column out takes half a pair.
    for (std::size_t k = 2 * pair; k < std::min(2 * pair + 2, cells.size()); ++k) {
      cells[layout.columns[k]] = layout.scales[k] * point[k % 2];
    }
  }
}

}  // namespace

PlantedTable generate(const GenerateOptions& options, const Context& context) {
  check_fit(options);
  const Progress progress(context, "generate");
  const Layout layout = draw_layout(options);

  PlantedTable planted{.values = Matrix<double>(options.rows, options.features)};
  with_threads(context.threads, [&] {
    for (std::size_t first = 0; first < options.rows; first += generated_rows_per_slice) {
      progress.reach(static_cast<double>(first) / static_cast<double>(options.rows));
      const std::size_t count = std::min(generated_rows_per_slice, options.rows - first);
      parallel_blocks(count, generated_rows_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = first + begin; row < first + end; ++row) {
          draw_row(options, layout, row, planted.values.row(row));
        }
      });
    }
  });

  planted.outliers.rule = "the generator";
  for (const auto& [row, group] : layout.group_of_row) {
    planted.outliers.rows.push_back(static_cast<RowNumber>(row));
    planted.groups.push_back(group);
  }
  for (std::size_t group = 0; group < options.sizes.size(); ++group) {
    const auto [low, high] = std::minmax(layout.columns[2 * group], layout.columns[2 * group + 1]);
    planted.pairs.push_back({low, high});
  }
  progress.finish();
  return planted;
}

}  // namespace lpexplain
