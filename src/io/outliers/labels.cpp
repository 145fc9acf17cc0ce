#include "io/outliers/labels.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/number_text.hpp"
#include "data/column_names.hpp"
#include "io/bytes/decode.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

constexpr std::size_t most_values_kept = 6;

void keep_if_new(std::vector<std::string>& values, std::string_view value) {
  const auto same = [&](const std::string& kept) { return same_letters(kept, value); };
  if (values.size() < most_values_kept && std::none_of(values.begin(), values.end(), same))
    values.emplace_back(value);
}

std::string list_values(std::vector<std::string> values) {
  for (std::string& value : values) value = cite(value);
  if (values.size() == most_values_kept) values.back() = "...";
  return listed(values);
}

}  // namespace

LabelColumn::LabelColumn(const SourceInfo& source, const FormatOptions& format, std::size_t column,
                         std::optional<std::string> value)
    : column_(column), value_(std::move(value)), reader_(format), blocks_(source.blocks) {
  if (value_) value_number_ = read_number(*value_, '.');
}

LabelColumn LabelColumn::named(const SourceInfo& source, const FormatOptions& format,
                               const std::string& option) {
  if (!is_utf8(option)) refuse("--label must be UTF-8");
  const std::vector<std::string> names = source.names();
  const std::size_t equals = option.find('=');
  if (equals == std::string::npos || std::find(names.begin(), names.end(), option) != names.end()) {
    return {source, format, find_column(names, option), std::nullopt};
  }
  return {source, format, find_column(names, option.substr(0, equals)),
          std::string(trim(option.substr(equals + 1)))};
}

std::vector<LabelColumn> LabelColumn::candidates(const SourceInfo& source,
                                                 const FormatOptions& format) {
  std::vector<LabelColumn> found;
  for (std::size_t column = 0; column < source.columns.size(); ++column) {
    const std::string& name = source.columns[column].name;
    if (name == source.label_column || names_label(name))
      found.push_back({source, format, column, std::nullopt});
  }
  return found;
}

LabelColumn::Mark LabelColumn::mark_of(std::string_view text) const {
  if (value_) {
    if (same_letters(text, *value_)) return Mark::yes;
    const Cell cell = reader_.read_fast(text, {});
    if (cell.form == CellForm::missing) return Mark::missing;
    return value_number_ && cell.form == CellForm::number && cell.value == value_number_->value
               ? Mark::yes
               : Mark::no;
  }
  if (text == "0" || same_letters(text, "no") || same_letters(text, "false")) return Mark::no;
  if (text == "1" || same_letters(text, "yes") || same_letters(text, "true")) return Mark::yes;
  // --missing -1 is meant for the readings.
  const double number = read_number(text, text.find(',') == std::string_view::npos ? '.' : ',')
                            .value_or(Cell{})
                            .value;
  if (number == 0) return Mark::no;
  if (number == 1) return Mark::yes;
  if (number == -1) return Mark::minus_one;
  return reader_.is_missing(text) ? Mark::missing : Mark::other;
}

void LabelColumn::observe(std::size_t index, const Block& block) {
  BlockMarks seen;
  seen.marks.reserve(block.rows);
  for (std::size_t row = 0; row < block.rows; row = seen.marks.size()) {
    const std::string cell = block.text(row, column_);
    seen.marks.resize(block.end_of_run(row, column_), mark_of(trim_blanks(cell)));
    if (seen.marks.back() != Mark::missing) keep_if_new(seen.values, trim_blanks(cell));
  }
  blocks_[index] = std::move(seen);
}

Tally LabelColumn::tally(Mark mark) const {
  Tally found;
  RowNumber first_row = 0;
  for (const BlockMarks& block : blocks_) {
    const auto first = std::find(block.marks.begin(), block.marks.end(), mark);
    found.add({std::count(first, block.marks.end(), mark), first - block.marks.begin()}, first_row);
    first_row += std::ssize(block.marks);
  }
  return found;
}

std::vector<RowNumber> LabelColumn::rows_with(Mark wanted) const {
  std::vector<RowNumber> rows;
  RowNumber row = 0;
  for (const BlockMarks& block : blocks_) {
    for (const Mark mark : block.marks) {
      if (mark == wanted) rows.push_back(row);
      ++row;
    }
  }
  return rows;
}

std::vector<std::string> LabelColumn::values() const {
  std::vector<std::string> values;
  for (const BlockMarks& block : blocks_) {
    for (const std::string& value : block.values) keep_if_new(values, value);
  }
  return values;
}

bool LabelColumn::looks_like_labels(const TableReader& reader) const {
  if (reader.name(column_) == reader.info().label_column) return true;
  // A slip among the marks must be reported, not make a feature of the labels.
  const RowNumber filled = reader.rows() - tally(Mark::missing).count;
  return filled > 0 && (values().size() <= 2 || 10 * tally(Mark::other).count <= filled);
}

Outliers LabelColumn::outliers(const TableReader& reader, std::vector<Note>& notes) const {
  const std::string& name = reader.name(column_);
  const Tally yes = tally(Mark::yes);
  const Tally minus = tally(Mark::minus_one);
  const Tally other = tally(Mark::other);
  const Tally missing = tally(Mark::missing);
  if (missing.count == reader.rows()) refuse("the label column {} is empty", cite(name));
  if (value_ && yes.count == 0 && values().size() > 1) {
    refuse("no row has {} in column {}, which holds {}", cite(*value_), cite(name),
           list_values(values()));
  }
  const bool signs = minus.count > 0;
  if (other.count > 0 ||
      (signs && (tally(Mark::no).count > 0 || yes.count == 0 || yes.count == minus.count))) {
    refuse("column {} holds {} (such as {}); say which marks an outlier with --label {}=VALUE",
           cite(name), list_values(values()),
           reader.cite_cell(other.count > 0 ? other.first : minus.first, column_), name);
  }
  if (missing.count > 0) {
    notes.push_back(
        {Note::Level::info, fmt::format("Column {} has no label for {}, taken to be ordinary.",
                                        cite(name), count_text(missing.count, "row"))});
  }

  const Mark marker = signs && minus.count < yes.count ? Mark::minus_one : Mark::yes;
  std::string shown = value_.value_or(marker == Mark::minus_one ? "-1" : "1");
  for (const std::string& value : values()) {
    if (!value_ && same_letters(value, "true")) shown = "true";
    if (!value_ && same_letters(value, "yes")) shown = "yes";
  }
  return {rows_with(marker), fmt::format("column {} = {}{}", cite(name), shown,
                                         signs ? ", the rarer of -1 and 1" : "")};
}

}  // namespace lpexplain::io
