#include "model/contrast/sloped_limit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/number_text.hpp"
#include "model/contrast/covariance.hpp"

namespace lpexplain {
namespace {

/// Only the rows near the limit decide its slope: so many for each seed.
constexpr std::size_t near_rows_a_seed = 4;
constexpr int most_digits = 4;
constexpr double slopes_tried = 200;

/// The weights of x and y.
struct Direction {
  double x = 0, y = 0;
};

/// Angles in the plane in which the ordinary rows are round, so that a step is as large anywhere.
class RoundPlane {
 public:
  explicit RoundPlane(const Covariance& scatter)
      : scatter_(scatter),
        trend_(scatter.xy / scatter.xx),
        across_(std::sqrt(scatter.xx)),
        up_(std::sqrt(scatter.yy - trend_ * scatter.xy)) {}

  [[nodiscard]] double angle_to(double x, double y) const {
    x -= scatter_.mean_x;
    return std::atan2((y - scatter_.mean_y - trend_ * x) / up_, x / across_);
  }
  [[nodiscard]] Direction direction(double angle) const {
    const double y = std::sin(angle) / up_;
    return {std::cos(angle) / across_ - trend_ * y, y};
  }

 private:
  Covariance scatter_;
  double trend_, across_, up_;
};

/// The rows that lie furthest in some direction.
class NearRows {
 public:
  struct Cut {
    double gain = 0;
    std::size_t members = 0;
  };

  NearRows(const ContrastTable& table, ColumnPair pair, const RowLists& rows, Direction direction,
           std::size_t count, const Contest& contest)
      : contest_(contest) {
    const auto x = table.views().numbers[pair.first], y = table.views().numbers[pair.second];
    points_.reserve(rows.members.size() + rows.ordinary.size());
    for (const Indices* const kind : {&rows.members, &rows.ordinary}) {
      for (const std::int32_t row : *kind) {
        const double reach = direction.x * x[row] + direction.y * y[row];
        if (std::isfinite(reach)) points_.push_back({reach, x[row], y[row], kind == &rows.members});
      }
    }
    if (count >= points_.size()) return;
    std::ranges::nth_element(points_, points_.begin() + static_cast<std::ptrdiff_t>(count),
                             std::greater(), &Point::reach);
    points_.resize(count);
  }

  Cut best_cut(Direction direction) {
    for (Point& point : points_) point.reach = direction.x * point.x + direction.y * point.y;
    std::ranges::sort(points_, std::greater(), &Point::reach);
    Cut best;
    RowCounts passing;
    for (std::size_t k = 0; k < points_.size(); ++k) {
      ++(points_[k].is_member ? passing.members : passing.ordinary);
      if (k + 1 < points_.size() && points_[k + 1].reach == points_[k].reach) continue;
      if (const double gain = contest_.gain_of(passing); gain > best.gain)
        best = {gain, passing.members};
    }
    return best;
  }

 private:
  struct Point {
    double reach, x, y;
    bool is_member;
  };

  const Contest& contest_;
  std::vector<Point> points_;
};

/// Steps to either side while that gains, by steps that halve.
double best_angle(NearRows& near, const RoundPlane& plane, double angle, double step,
                  int halvings) {
  double most = near.best_cut(plane.direction(angle)).gain;
  for (int k = 0; k < halvings; ++k, step /= 2) {
    for (const double rival : {angle - step, angle + step}) {
      if (const double gain = near.best_cut(plane.direction(rival)).gain; gain > most)
        std::tie(most, angle) = std::pair(gain, rival);
    }
  }
  return angle;
}

/// With the fewest digits that do about as well as `exact`, and the members that it keeps.
std::optional<std::pair<Predicate, std::size_t>> with_round_slope(NearRows& near, ColumnPair pair,
                                                                  Direction exact) {
  const double enough = near.best_cut(exact).gain - 2;
  for (int digits = 1; digits <= most_digits; ++digits) {
    for (const bool x_leads :
         {std::abs(exact.x) < std::abs(exact.y), std::abs(exact.x) >= std::abs(exact.y)}) {
      const double lead = x_leads ? exact.x : exact.y, sign = std::copysign(1.0, lead);
      const double slope = round_to_digits(-(x_leads ? exact.y : exact.x) / lead, digits);
      if (!std::isnormal(slope)) continue;
      const auto [gain, members] =
          near.best_cut(x_leads ? Direction{sign, -sign * slope} : Direction{-sign * slope, sign});
      if (members == 0 || gain < enough) continue;
      return std::pair(
          Predicate{.column = x_leads ? pair.first : pair.second,
                    .test = lead > 0 ? Predicate::Test::at_least : Predicate::Test::at_most,
                    .term = Predicate::Term::trend,
                    .other = x_leads ? pair.second : pair.first,
                    .slope = slope},
          members);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Condition> fit_sloped_limit(const ContrastTable& table, ColumnPair pair,
                                          const RowLists& rows, const Indices& seeds,
                                          const Contest& contest) {
  constexpr std::size_t rows_for_plane = 2048;
  const RoundPlane plane(Covariance(table, pair, rows_for_plane));
  const auto mean_of = [&](ColumnNumber column) {
    double sum = 0;
    for (const std::int32_t seed : seeds) sum += table.views().numbers[column][seed];
    return sum / static_cast<double>(seeds.size());
  };
  double angle = plane.angle_to(mean_of(pair.first), mean_of(pair.second));
  if (std::isnan(angle)) return std::nullopt;

  const auto near_rows = [&] {
    return NearRows(table, pair, rows, plane.direction(angle), near_rows_a_seed * seeds.size(),
                    contest);
  };
  NearRows roughly = near_rows();
  angle = best_angle(roughly, plane, angle, 0.24, 3);
  NearRows near = near_rows();
  angle = best_angle(near, plane, angle, 0.06, 5);
  const auto rounded = with_round_slope(near, pair, plane.direction(angle));
  if (!rounded) return std::nullopt;

  auto [predicate, members] = *rounded;
  const auto placed = place_limit(predicate, table.views(), rows, contest, members, members);
  if (!placed) return std::nullopt;
  predicate.limit = placed->limit;
  return Condition{predicate, price_of_pair(table) + std::log(slopes_tried * 2 * most_cuts),
                   words_of_three_columns, placed->passing};
}

}  // namespace lpexplain
