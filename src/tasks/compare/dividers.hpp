// The columns by which a change is taken apart: into a mix, and into parts.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/lists.hpp"
#include "tasks/compare/compared.hpp"

namespace lpexplain {

/// One planned test goes this far by chance once in 370 times.
inline constexpr double plain_deviate = 3;
/// Outside a part, the step is at most this share of that inside.
inline constexpr double most_elsewhere = 0.25;

/// A column that puts each row in one of a few slots. The last is for rare and missing values.
struct Divider {
  ColumnNumber column = 0;
  std::vector<std::uint8_t> slots;
  std::vector<std::string> values;  ///< Of a category's slots.
  std::vector<double> limits;       ///< Or where each slot of a number but the first begins.

  [[nodiscard]] std::size_t count() const {
    return limits.empty() ? values.size() : limits.size() + 1;
  }
  [[nodiscard]] Predicate is_one_of(const Indices& chosen) const {
    return {.column = column,
            .test = Predicate::Test::in,
            .values = sorted_distinct(pick_items(values, chosen))};
  }
};

/// Every category but `changed`; and `by_numbers`, the numbers that did not move.
std::vector<Divider> dividers_for(const Compared& compared, std::span<const ColumnChange> leading,
                                  ColumnNumber changed, bool by_numbers);

/// Places a clear step in the values that only one side has, if it all but vanishes without them.
bool place_in_lone_values(const Compared& compared, const Divider& divider,
                          std::vector<double> scores, double tries, Placing& placing);

/// Finds the changed category that moves `change` the most, and takes its effect out of `scores`.
std::optional<MixEffect> take_out_mix(const Compared& compared, std::span<const Divider> dividers,
                                      std::span<const ColumnChange> leading,
                                      const ColumnChange& change, std::vector<double>& scores);

}  // namespace lpexplain
