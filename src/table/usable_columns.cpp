#include "table/usable_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace lpexplain {
namespace {

/// One column of the digest: the ordinary rows, then the outliers.
class DigestColumn {
 public:
  DigestColumn(const Digest& digest, std::size_t column) : digest_(digest), column_(column) {}

  [[nodiscard]] std::size_t size() const {
    return digest_.ordinary.rows() + digest_.outliers.rows();
  }
  double operator[](std::size_t row) const {
    const std::size_t ordinary = digest_.ordinary.rows();
    return row < ordinary ? digest_.ordinary(row, column_)
                          : digest_.outliers(row - ordinary, column_);
  }

 private:
  const Digest& digest_;
  std::size_t column_;
};

/// 0, 1, or 2 for more.
int distinct_values(const DigestColumn& column) {
  std::optional<double> first;
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (std::isnan(column[row])) continue;
    if (first && *first != column[row]) return 2;
    first = column[row];
  }
  return first ? 1 : 0;
}

using Point = std::pair<double, double>;

/// Follows points one after another, to see whether the two coordinates always move together.
class Lockstep {
 public:
  bool admits(const Point& point) {
    const auto sign = [](double from, double to) {
      return (to > from ? 1 : 0) - (to < from ? 1 : 0);
    };
    const Point last = last_.value_or(point);
    last_ = point;
    const int first = sign(last.first, point.first), second = sign(last.second, point.second);
    if (direction_ == 0) direction_ = first * second;
    return second == first * direction_ && (first == 0) == (second == 0);
  }

 private:
  std::optional<Point> last_;
  int direction_ = 0;
};

bool order_alike(const DigestColumn& a, const DigestColumn& b) {
  // Unrelated columns fail within a few rows, as the rows come. Only the rest are worth a sort.
  std::vector<Point> points;
  Lockstep as_they_come;
  for (std::size_t row = 0; row < a.size(); ++row) {
    if (std::isnan(a[row]) != std::isnan(b[row])) return false;
    if (std::isnan(a[row])) continue;
    if (!as_they_come.admits({a[row], b[row]})) return false;
    points.emplace_back(a[row], b[row]);
  }
  std::ranges::sort(points);
  Lockstep sorted;
  return std::ranges::all_of(points, [&](const Point& point) { return sorted.admits(point); });
}

}  // namespace

std::vector<std::size_t> usable_columns(const Digest& digest, TableInfo& info) {
  std::vector<std::size_t> usable;
  for (std::size_t feature = 0; feature < info.features.size(); ++feature) {
    const DigestColumn column(digest, feature);
    const auto skip = [&](const std::string& reason) {
      info.skipped_columns.push_back(
          {info.features[feature], digest.whole ? reason : reason + " in the rows sampled"});
    };
    if (const int values = distinct_values(column); values < 2) {
      skip(values == 0 ? "empty" : "constant");
      continue;
    }
    const auto twin = std::ranges::find_if(usable, [&](std::size_t earlier) {
      return order_alike({digest, earlier}, column);
    });
    if (twin == usable.end()) {
      usable.push_back(feature);
    } else {
      skip(fmt::format("copy of {}", info.features[*twin]));
    }
  }
  return usable;
}

}  // namespace lpexplain
