#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/cause.hpp"
#include "lpexplain/context.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/missing_cells.hpp"

namespace lpexplain {

/// Rows count from 0 over the data rows.
using RowNumber = std::int64_t;

/// What a column holds. Every command gives a column the same type.
enum class ColumnType : std::uint8_t {
  number,    ///< A measurement. A time of day is one, in hours.
  category,  ///< One of a set of values. Booleans too.
  time,      ///< When the row happened: a date or a timestamp.
  id,        ///< A name for the row, or a row counter.
  text,      ///< Free text.
};

/// The enumerator's name.
std::string_view column_type_name(ColumnType type);

/// A column, as its name and its cells show it before any option is heard.
struct TypedColumn {
  std::string name;
  ColumnType type = ColumnType::number;
  /// What it is used as once ColumnOptions::features names it: a date is then a number.
  ColumnType type_if_named = ColumnType::number;
  /// Why no command uses it unasked: "empty", "id", "row counter", "date" or "timestamp".
  std::string skip_reason;
  bool operator==(const TypedColumn&) const = default;
};

/// Which columns to use, and as what.
struct ColumnOptions {
  std::vector<std::string> features;  ///< Empty: every number and category.
  std::vector<std::string> ignore;
  std::string id;  ///< The column that names the rows. Empty: one that looks like an id.
  /// Used as categories, or as numbers, whatever they look like and even if `features` omits them.
  std::vector<std::string> categories;
  std::vector<std::string> numbers;
  /// As `categories`, but those that the table lacks are passed over.
  std::vector<std::string> optional_categories;
  std::vector<std::string> optional_numbers;  ///< The same for `numbers`.
  /// The column to count each group by. It is read as a category, even if it is not in use.
  std::string describe;
  /// The column that says when each row happened, or "row" if their order does. Empty: any date.
  std::string time;
  /// The category that tells apart several series over the same times, such as one per machine.
  std::string series;

  /// Just the columns of a model, with the types that they had when it was made.
  static ColumnOptions of_model(const std::vector<std::string>& features,
                                const std::vector<std::string>& categories) {
    return {.features = features, .numbers = features, .optional_categories = categories};
  }
};

/// The position of the column that a user means by `name`: the one spelled so, or else the only
/// one that differs from it in letter case or the spaces round it.
std::optional<std::size_t> look_up_column(std::span<const std::string> columns,
                                          std::string_view name);
/// The same. Throws InputError if there is none, and lists the columns.
std::size_t find_column(std::span<const std::string> columns, std::string_view name);

struct SkippedColumn {
  std::string name;
  std::string reason;  ///< Such as "text", "constant" or "copy of flow".
  bool operator==(const SkippedColumn&) const = default;
};

/// Something about the table that the reader of a result should know.
struct Note {
  enum class Level {
    info,     ///< How the file was read.
    warning,  ///< The result may mislead. Shown before it.
  };
  Level level = Level::info;
  std::string text;
};

/// One of the files that were joined into a table.
struct TableFile {
  std::string name;
  std::size_t path = 0;  ///< Which of the paths given it is, or lies in.
  RowNumber first_row = 0;
  bool operator==(const TableFile&) const = default;
};

/// How a printed filter gets a column's cells as they were read here, if its name alone does not.
struct FilterColumn {
  std::string name;
  std::string pandas;
  std::string sql;
  bool quotes_values = true;  ///< Of a category: it is compared with text, not numbers.
  bool operator==(const FilterColumn&) const = default;
};

/// What orders the rows.
enum class TimeKind : std::uint8_t {
  date,    ///< Seconds since 1970.
  number,  ///< A column's own numbers, such as a step.
  row,     ///< The order of the rows. There is no time column.
};

struct TableInfo {
  RowNumber rows = 0;
  std::vector<std::string> features;  ///< The numeric columns. Names are distinct and valid UTF-8.
  std::vector<SkippedColumn> skipped_columns;
  std::string id_column;    ///< Empty if rows have no id.
  std::string time_column;  ///< Empty if rows have no date.
  std::vector<Note> notes;
  /// Those in use: never an ignored column, the label, an id or free text. Their numbers follow
  /// those of the features.
  std::vector<std::string> categories;
  /// ColumnOptions::describe; or empty. It may be among `categories` too.
  std::string described_column;
  std::vector<FilterColumn> filter_columns;
  std::vector<TableFile> files;  ///< Empty unless several were joined. A line is within its file.
  std::string series_column;     ///< ColumnOptions::series, which is among `categories`; or empty.
  TimeKind time_kind = TimeKind::date;
  bool times_rise = false;  ///< Every row has a time, later than that of the row before.
  std::vector<MissingCode> missing_codes;  ///< Those that were taken as missing.
  /// Rows that keep their numbers but hold no data, ascending. All their cells read as missing.
  std::vector<RowNumber> empty_rows;
  /// The features that count days since 1970. A rule's words give their limits as dates.
  std::vector<ColumnNumber> date_features;

  /// The rows that a count speaks of.
  [[nodiscard]] RowNumber filled_rows() const { return rows - std::ssize(empty_rows); }
  [[nodiscard]] bool has_times() const {
    return time_kind == TimeKind::row || !time_column.empty();
  }
  /// The number by which `scan` gives `described_column`.
  [[nodiscard]] ColumnNumber described_number() const {
    return features.size() + categories.size();
  }
  [[nodiscard]] bool is_category(ColumnNumber column) const { return column >= features.size(); }
  [[nodiscard]] const std::string& name_of(ColumnNumber column) const {
    return is_category(column) ? categories.at(column - features.size()) : features[column];
  }
  [[nodiscard]] std::vector<std::string> names_of(std::span<const ColumnNumber> columns) const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const ColumnNumber column : columns) names.push_back(name_of(column));
    return names;
  }
};

/// Some cells of a category. The dictionary holds their own values only, so it is never longer than
/// they are, however many values the column has.
struct CategoryCells {
  static constexpr std::int32_t missing = -1;

  std::vector<std::string> values;  ///< Distinct.
  std::vector<std::int32_t> codes;  ///< For each cell: a position in `values`, or `missing`.

  /// Empty if the cell is missing.
  [[nodiscard]] std::string_view text(std::size_t cell) const {
    return codes[cell] == missing ? std::string_view() : values[codes[cell]];
  }
  bool operator==(const CategoryCells&) const = default;
};

/// How people find a row.
struct RowLabel {
  std::string id;                 ///< Empty if rows have no id.
  std::optional<RowNumber> line;  ///< In the file, from 1.
  std::optional<double> time;     ///< Seconds since 1970-01-01 00:00, with no time zone.
};

/// What chosen rows hold beside their numbers. Each dictionary is in the order of first appearance.
struct RowDetails {
  std::vector<RowLabel> labels;
  std::vector<CategoryCells> categories;  ///< One for each of TableInfo::categories.
  CategoryCells described;                ///< Without cells if no column is described.
};

/// Consecutive rows of some columns. Valid during the call that it is passed to.
struct Batch {
  RowNumber first_row = 0;
  std::size_t rows = 0;
  std::vector<std::span<const double>> columns;  ///< One for each feature asked for.
  std::span<const CategoryCells> categories;     ///< One for each category asked for.
};

/// Rows that can be read more than once. A missing number is NaN; no number is infinite.
class Table {
 public:
  using Visitor = std::function<void(const Batch&)>;

  virtual ~Table() = default;

  [[nodiscard]] virtual const TableInfo& info() const = 0;

  /// Shows `visit` every row of the columns asked for, in row order, on the calling thread.
  virtual void scan(const Context& context, std::span<const std::size_t> features,
                    const Visitor& visit) const = 0;

  /// Every feature of `rows`, which ascend. The default picks them out of a scan.
  [[nodiscard]] virtual Matrix<double> fetch(const Context& context,
                                             std::span<const RowNumber> rows) const;

  /// The labels of `rows`, which ascend. The default gives empty ones.
  [[nodiscard]] virtual std::vector<RowLabel> label(const Context& context,
                                                    std::span<const RowNumber> rows) const;

  /// The labels and categories of `rows`, which ascend, in one pass. The default calls `label`, and
  /// picks any categories out of a scan.
  [[nodiscard]] virtual RowDetails details(const Context& context,
                                           std::span<const RowNumber> rows) const;

  /// As `scan`, of one column, RowLabel::time or NaN, and of one category, any series. The default
  /// gives row numbers as times.
  virtual void scan_times(const Context& context, const Visitor& visit) const;

  /// How many rows pass each filter. The default counts in a scan.
  [[nodiscard]] virtual std::vector<RowNumber> count(const Context& context,
                                                     std::span<const RowFilter> filters) const;

 protected:
  Table() = default;
  Table(const Table&) = default;
  Table(Table&&) = default;
  Table& operator=(const Table&) = default;
  Table& operator=(Table&&) = default;
};

/// The caller's array of doubles, in any order.
struct ArrayView {
  const double* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::ptrdiff_t row_step = 0;     ///< In elements.
  std::ptrdiff_t column_step = 1;  ///< In elements.
};

/// An array as a table. It copies nothing, so the array must outlive it. Infinities read as
/// missing.
class ArrayTable final : public Table {
 public:
  /// Without `names`, the columns are x0, x1, ...
  explicit ArrayTable(ArrayView array, std::vector<std::string> names = {});
  explicit ArrayTable(const Matrix<double>& matrix, std::vector<std::string> names = {});
  explicit ArrayTable(Matrix<double>&&, std::vector<std::string> = {}) = delete;

  [[nodiscard]] const TableInfo& info() const override { return info_; }
  void scan(const Context& context, std::span<const std::size_t> features,
            const Visitor& visit) const override;
  [[nodiscard]] Matrix<double> fetch(const Context& context,
                                     std::span<const RowNumber> rows) const override;

 private:
  [[nodiscard]] double cell(std::size_t row, std::size_t column) const;

  ArrayView array_;
  TableInfo info_;
};

/// The rows to explain.
struct Outliers {
  std::vector<RowNumber> rows;  ///< In any order. Repeats count once.
  /// What chose them, to follow "chosen by", such as `column "outlier" = 1`.
  std::string rule = "row number";
  /// If `detect` chose them: why, oddest first. Verdicts then allow for that choice.
  std::vector<Flag> flags;
};

}  // namespace lpexplain
