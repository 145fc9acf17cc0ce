#pragma once

#include <cstdint>

#include "model/percentiles.hpp"

namespace lpexplain {

/// Only in this top share of the controls' scores does a row's place in a plot count.
inline constexpr double placed_share = 0.1;

/// Where a group lies in one plot, and where ordinary rows do: the one measure of "lies with the
/// group", for refining, judging and assigning.
///
/// A score says how odd a row is, and a chance extreme can outscore a row that is off the trend.
/// But rows with one cause lie together, where no ordinary row does, and chance extremes do not.
class GroupDensity {
 public:
  /// No row counts itself.
  enum class Role : std::uint8_t { member, ordinary, stranger };

  /// Of each side of a plot. As fine as 255 controls can fill.
  static constexpr int usual_cells = 16;
  static constexpr float full_bonus = 0.25F;

  explicit GroupDensity(int cells = usual_cells) : members_(cells), ordinary_(cells) {}
  GroupDensity(const Percentiles& percentiles, std::int32_t pair, const Indices& members);

  void add_member(Place place) { members_.add(place); }
  void add_ordinary(Place place) { ordinary_.add(place); }

  /// What its place adds to a row's unscaled score: the most among many members and no ordinary
  /// rows, and nothing if it lacks a value.
  [[nodiscard]] float bonus(Place place, Role role) const;

 private:
  /// Rows, smoothed over the cells near them.
  class Grid {
   public:
    explicit Grid(int cells) : near_(cells, cells) {}

    void add(Place place);
    [[nodiscard]] float share(Place place, bool without_self) const;

   private:
    [[nodiscard]] int cell(float percentile) const;

    Matrix<float> near_;
    float rows_ = 0;
  };

  Grid members_, ordinary_;
};

}  // namespace lpexplain
