#pragma once

// The ways to look at a column that is set aside, and the words for what they show.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/set_aside_region.hpp"

namespace lpexplain {

class SetAsideAspect {
 public:
  enum class Kind : std::uint8_t {
    value,
    weekday,
    hour,
    hour_from_noon,  ///< So that a night is one range.
    days_since,      ///< The date in `earlier`.
  };

  /// `columns` must outlive this.
  SetAsideAspect(std::span<const SetAsideColumn> columns, std::size_t column,
                 Kind kind = Kind::value, std::size_t earlier = 0)
      : columns_(columns), column_(column), earlier_(earlier), kind_(kind) {}

  /// The value first.
  static std::vector<SetAsideAspect> all_of(std::span<const SetAsideColumn> columns,
                                            std::size_t column);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] std::size_t earlier() const { return earlier_; }

  [[nodiscard]] double of(double number, double earlier_number) const;

  /// Whether the region comes back day after day or week after week. One long incident also lies in
  /// a few hours and on one weekday. `times` are those of the outliers.
  [[nodiscard]] bool recurs(const CountedRegion& found, std::span<const double> times) const;

  /// `group` counts from 1, and 0 is all outliers.
  [[nodiscard]] Note note(const CellRegion& region, const RegionCounts& counts,
                          std::size_t group) const;

 private:
  [[nodiscard]] double days(std::size_t column, double number) const;
  [[nodiscard]] std::string number_words(double number) const;
  [[nodiscard]] std::string region_words(const CellRegion& region) const;
  [[nodiscard]] std::string advice(const CellRegion& region) const;

  std::span<const SetAsideColumn> columns_;
  std::size_t column_, earlier_;
  Kind kind_;
};

}  // namespace lpexplain
