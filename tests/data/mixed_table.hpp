#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/predicate.hpp"

namespace lpexplain::test {

/// Numbers and categories, in batches of 3 rows that each have a dictionary of their own.
class MixedTable final : public Table {
 public:
  using Words = std::vector<std::optional<std::string>>;

  MixedTable(const std::vector<std::pair<std::string, std::vector<double>>>& numbers,
             const std::vector<std::pair<std::string, Words>>& categories)
      : info_{.rows = std::ssize(numbers.at(0).second)} {
    for (const auto& [name, cells] : numbers) {
      info_.features.push_back(name);
      numbers_.push_back(cells);
    }
    for (const auto& [name, cells] : categories) {
      info_.categories.push_back(name);
      words_.push_back(cells);
    }
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }
  [[nodiscard]] const std::vector<std::vector<double>>& numbers() const { return numbers_; }
  [[nodiscard]] const std::vector<Words>& words() const { return words_; }

  void scan(const Context& /*context*/, std::span<const ColumnNumber> columns,
            const Visitor& visit) const override {
    for (RowNumber first = 0; first < info_.rows; first += 3) {
      Batch batch{first, std::min<std::size_t>(3, info_.rows - first)};
      std::vector<CategoryCells> categories;
      for (const ColumnNumber column : columns) {
        if (info_.is_category(column)) {
          const Words& words = words_[column - numbers_.size()];
          categories.push_back(coded(std::span(words).subspan(first, batch.rows)));
        } else {
          batch.columns.push_back(std::span(numbers_[column]).subspan(first, batch.rows));
        }
      }
      batch.categories = categories;
      visit(batch);
    }
  }

  /// By `match_rows`, which sees only the columns that the filter names.
  [[nodiscard]] std::vector<RowNumber> rows_passing(const RowFilter& filter) const {
    const std::vector<ColumnNumber> columns = columns_in(filter);
    std::vector<RowNumber> rows;
    scan({}, columns, [&](const Batch& batch) {
      RowNumber row = batch.first_row;
      for (const std::uint8_t passes : match_rows(filter, ColumnViews::of(batch, columns, info_))) {
        if (passes != 0) rows.push_back(row);
        ++row;
      }
    });
    return rows;
  }

 private:
  static CategoryCells coded(std::span<const std::optional<std::string>> words) {
    CategoryCells cells;
    for (const std::optional<std::string>& word : words) {
      const auto code = std::ranges::find(cells.values, word.value_or("")) - cells.values.begin();
      if (word && code == std::ssize(cells.values)) cells.values.push_back(*word);
      cells.codes.push_back(word ? static_cast<std::int32_t>(code) : CategoryCells::missing);
    }
    return cells;
  }

  TableInfo info_;
  std::vector<std::vector<double>> numbers_;
  std::vector<Words> words_;
};

}  // namespace lpexplain::test
