#include "model/contrast/relations.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <string_view>

namespace lpexplain {
namespace {

/// Of each type of column, of the ordinary rows, and of each kind of relation.
constexpr std::size_t most_related = 128, rows_for_relations = 256, most_found = 16;
constexpr std::size_t fewest_rows = 32;

/// Each column's steps from one ordinary row to another. A constant offset drops out of them.
class Steps {
 public:
  Steps(const ContrastTable& table, std::span<const ColumnNumber> columns, double (*scale)(double))
      : steps_(std::min(table.ordinary(), rows_for_relations) / 2, columns.size()),
        room_(columns.size()) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const auto values = table.views().numbers[columns[k]].subspan(table.outliers());
      double sum = 0;
      std::size_t moves = 0;
      for (std::size_t row = 0; row < steps_.rows(); ++row) {
        const auto step = static_cast<float>(scale(values[2 * row]) - scale(values[2 * row + 1]));
        steps_(row, k) = std::isfinite(step) ? step : NAN;
        if (!std::isnormal(step)) continue;
        sum += std::abs(step);
        ++moves;
      }
      if (moves >= fewest_rows / 2)
        room_[k] = static_cast<float>(sum / static_cast<double>(4 * steps_.rows()));
    }
  }

  /// Calls `found` with each column that is the sum of two others, and with those two.
  template <class Found>
  void find_sums(Found found) const {
    std::vector<std::int32_t> breaks(room_.size());
    for (std::size_t b = 0; b < room_.size(); ++b) {
      for (std::size_t c = b + 1; room_[b] > 0 && c < room_.size(); ++c) {
        if (room_[c] == 0) continue;
        count_first_breaks(b, c, breaks);
        for (std::size_t a = 0; a < room_.size(); ++a) {
          if (breaks[a] <= 1 && a != b && a != c && room_[a] > 0 && is_sum(a, b, c)) found(a, b, c);
        }
      }
    }
  }

 private:
  /// For all columns at once, in vectors, as nearly all fail within a few rows.
  void count_first_breaks(std::size_t b, std::size_t c, std::span<std::int32_t> breaks) const {
    constexpr std::size_t first_rows = 6;
    const float room = std::min(room_[b], room_[c]);
    std::ranges::fill(breaks, 0);
    for (std::size_t row = 0; row < first_rows; ++row) {
      const std::span<const float> steps = steps_.row(row);
      const float sum = steps[b] + steps[c];
      for (std::size_t a = 0; a < breaks.size(); ++a) breaks[a] += std::abs(steps[a] - sum) > room;
    }
  }

  /// Nine in ten of the steps in which both parts move must agree, as some rows are wrong unmarked.
  [[nodiscard]] bool is_sum(std::size_t a, std::size_t b, std::size_t c) const {
    const float room = std::min({room_[a], room_[b], room_[c]});
    std::size_t kept = 0, broken = 0;
    for (std::size_t row = 0; row < steps_.rows() && 10 * broken <= steps_.rows(); ++row) {
      const std::span<const float> steps = steps_.row(row);
      const float miss = std::abs(steps[a] - steps[b] - steps[c]);
      broken += miss > room;
      kept += miss <= room && steps[b] != 0 && steps[c] != 0;
    }
    return kept >= fewest_rows / 2 && 9 * broken <= kept;
  }

  Matrix<float> steps_;
  /// By how much a sum may miss: a quarter of the mean step. 0 if the column hardly ever moves.
  std::vector<float> room_;
};

/// A product is a sum of logarithms.
void add_identities(const ContrastTable& table, std::span<const ColumnNumber> numbers,
                    std::vector<Predicate>& found) {
  for (const Predicate::Term term : {Predicate::Term::trend, Predicate::Term::ratio}) {
    const bool is_sum = term == Predicate::Term::trend;
    const std::size_t most = found.size() + most_found;
    const Steps steps(
        table, numbers, is_sum ? +[](double value) { return value; } : +[](double value) {
          return std::log(std::abs(value));
        });
    steps.find_sums([&](std::size_t whole, std::size_t one, std::size_t other) {
      if (found.size() == most) return;
      found.push_back({.column = numbers[whole],
                       .term = term,
                       .other = numbers[one],
                       .slope = is_sum ? 1.0 : 0.0,
                       .third = numbers[other]});
    });
  }
}

/// Two categories must agree in over half of the rows in which chance would have them differ.
void add_twins(const ContrastTable& table, std::span<const ColumnNumber> categories,
               std::vector<Predicate>& found) {
  Matrix<std::size_t> hashes(categories.size(), std::min(table.ordinary(), rows_for_relations));
  for (std::size_t k = 0; k < categories.size(); ++k) {
    const CategoryCells& cells = *table.views().category(categories[k]);
    for (std::size_t row = 0; row < hashes.columns(); ++row) {
      if (cells.codes[table.outliers() + row] != CategoryCells::missing)
        hashes(k, row) = std::hash<std::string_view>()(cells.text(table.outliers() + row));
    }
  }
  const std::size_t most = found.size() + most_found;
  for (std::size_t a = 0; a < categories.size(); ++a) {
    for (std::size_t b = 0; b < a && found.size() < most; ++b) {
      const std::span<const std::size_t> x = hashes.row(a), y = hashes.row(b);
      std::size_t differing = 0, by_chance = 0;
      for (std::size_t row = 1; row < x.size(); ++row) {
        if (x[row] == 0 || y[row] == 0 || y[row - 1] == 0) continue;
        differing += x[row] != y[row];
        by_chance += x[row] != y[row - 1];
      }
      if (by_chance >= fewest_rows / 2 && 2 * differing < by_chance)
        found.push_back(
            {.column = categories[a], .test = Predicate::Test::differs, .other = categories[b]});
    }
  }
}

}  // namespace

std::vector<Predicate> usual_relations(const ContrastTable& table) {
  if (table.ordinary() < fewest_rows) return {};
  std::vector<ColumnNumber> numbers, categories;
  for (const ColumnNumber column : table.columns()) {
    auto& list = table.views().category(column) != nullptr ? categories : numbers;
    if (list.size() < most_related) list.push_back(column);
  }
  std::vector<Predicate> found;
  add_identities(table, numbers, found);
  add_twins(table, categories, found);
  return found;
}

}  // namespace lpexplain
