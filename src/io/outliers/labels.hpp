#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/table/reader.hpp"

namespace lpexplain::io {

/// A column that marks the outliers. It watches the first pass, so that it needs none of its own.
class LabelColumn {
 public:
  /// From --label COL or COL=VALUE.
  static LabelColumn named(const SourceInfo& source, const FormatOptions& format,
                           const std::string& option);
  /// The columns that the format or their names give as labels.
  static std::vector<LabelColumn> candidates(const SourceInfo& source, const FormatOptions& format);

  [[nodiscard]] std::size_t column() const { return column_; }

  /// Safe on any thread.
  void observe(std::size_t index, const Block& block);

  /// After the pass: whether it holds marks, rather than something else such as a score.
  [[nodiscard]] bool looks_like_labels(const TableReader& reader) const;
  /// After the pass. Throws InputError if it is not plain which value marks an outlier.
  [[nodiscard]] Outliers outliers(const TableReader& reader, std::vector<Note>& notes) const;

 private:
  enum class Mark : std::uint8_t { no, yes, minus_one, missing, other };

  struct BlockMarks {
    std::vector<Mark> marks;
    std::vector<std::string> values;  ///< The first few that differ.
  };

  LabelColumn(const SourceInfo& source, const FormatOptions& format, std::size_t column,
              std::optional<std::string> value);

  [[nodiscard]] Mark mark_of(std::string_view text) const;
  [[nodiscard]] Tally tally(Mark mark) const;
  [[nodiscard]] std::vector<RowNumber> rows_with(Mark wanted) const;
  [[nodiscard]] std::vector<std::string> values() const;

  std::size_t column_;
  std::optional<std::string> value_;
  std::optional<Cell> value_number_;
  CellReader reader_;
  std::vector<BlockMarks> blocks_;
};

}  // namespace lpexplain::io
