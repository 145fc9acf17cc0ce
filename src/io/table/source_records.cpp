// Records are the blocks of a TableReader's first pass, shown as they are read.

#include <oneapi/tbb/collaborative_call_once.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "io/formats.hpp"
#include "io/source/message.hpp"
#include "io/table/open.hpp"

namespace lpexplain::io {
namespace {

/// Rows that were shown cannot be taken back, so numbers are read by the spelling of the first
/// rows, and only a cell which that leaves in doubt has the whole file read for its sake.
class SourceRecords final : public Records {
 public:
  SourceRecords(std::shared_ptr<const Source> source, const FormatOptions& options)
      : source_(std::move(source)),
        options_(options),
        info_{source_->info.names(), source_->info.notes},
        first_(source_, options, first_rows_of(*source_, options)) {}

  [[nodiscard]] const RecordsInfo& info() const override { return info_; }

  void scan(const Context& context, const Visitor& visit) const override {
    static_cast<void>(read(context, visit, false));
  }

  [[nodiscard]] std::vector<TypedColumn> scan_types(const Context& context,
                                                    const Visitor& visit) const override {
    return read(context, visit, true)->types();
  }

  [[nodiscard]] std::vector<TypedColumn> first_types(const Context& /*context*/) const override {
    return first_.types();
  }

  [[nodiscard]] bool is_missing(std::string_view cell) const override {
    return cells().is_missing(cell);
  }

  [[nodiscard]] std::optional<double> number(std::size_t column,
                                             std::string_view text) const override {
    const double value =
        value_of(column, cells().read_fast(text, first_.spelling(column).spelling));
    return std::isnan(value) ? std::nullopt : std::optional(value);
  }

  void read_numbers(const RecordBatch& batch, std::span<const std::size_t> columns,
                    double* values) const override {
    std::vector<DecimalColumn> unread;
    for (const std::size_t column : columns) {
      if (!batch.known.empty() && !batch.known[column].numbers.empty()) {
        std::ranges::copy(batch.known[column].numbers, values);
      } else {
        unread.push_back({column, known_decimal(column), values});
      }
      values += batch.rows;
    }
    first_.parser().read_plain({batch.rows, batch.columns, batch.cells, batch.text}, batch.rows,
                               unread);
    for (const DecimalColumn& of : unread) {
      const std::span<double> numbers(of.values, batch.rows);
      if (holds_dates(of.column)) std::ranges::fill(numbers, no_value);
      replace_nans(numbers, [&](std::size_t row) {
        return read_cell(of.column, batch.cell(row, of.column));
      });
    }
  }

  void clear_missing(std::span<std::string_view> texts) const override {
    for (std::string_view& cell : texts) {
      if (cells().is_missing(cell)) cell = {};
    }
  }

 private:
  static FirstRows first_rows_of(const Source& source, const FormatOptions& options) {
    constexpr std::size_t enough_to_show_marks = 2000;
    FirstRows first = read_first_rows(source, options, enough_to_show_marks);
    for (ColumnSpelling& column : first.spellings)
      column.spelling.decimal_in_doubt = !column.shows_decimal;
    return first;
  }

  [[nodiscard]] const CellReader& cells() const { return first_.parser().cell_reader(); }

  [[nodiscard]] std::unique_ptr<TableReader> read(const Context& context, const Visitor& visit,
                                                  bool profiles) const {
    TableReader::FirstPass pass{.profiles = profiles};
    if (visit) pass.show = [&](std::span<const ReadBlock> blocks) { show(blocks, visit); };
    auto reader = std::make_unique<TableReader>(source_, options_, FirstRows{first_.spellings()});
    reader->read_through(context, pass);
    // Only a whole pass finds these, too late for `info`.
    if (!quirks_told_.exchange(true) && context.on_notice) {
      for (const Note& note : reader->quirks().notes()) context.on_notice(note.text);
    }
    return reader;
  }

  void show(std::span<const ReadBlock> blocks, const Visitor& visit) const {
    std::vector<RecordBatch> batches;
    std::vector<std::vector<RecordBatch::Known>> known;
    for (const ReadBlock& read : blocks) {
      const Block& block = read.block;
      if (block.rows == 0) continue;
      batches.push_back({read.first_row, block.rows, block.columns, block.cells, block.lines,
                         block.whole_text, known.emplace_back(known_columns(read))});
    }
    if (!batches.empty()) visit(batches);
  }

  [[nodiscard]] std::vector<RecordBatch::Known> known_columns(const ReadBlock& read) const {
    std::vector<RecordBatch::Known> known(read.profiles.size());
    for (std::size_t column = 0; column < known.size(); ++column) {
      const Profile& profile = read.profiles[column];
      known[column].none_missing = profile.of(CellForm::missing).count == 0;
      const auto has = [&](Clue clue) { return profile.of(clue).count > 0; };
      if (holds_dates(column) || profile.of(CellForm::date).count > 0 ||
          std::ranges::any_of(doubtful_clues(column), has))
        continue;
      known[column].numbers = std::span(read.values).subspan(column * read.rows, read.rows);
      known[column].none_stray =
          profile.of(CellForm::word).count + profile.of(CellForm::infinite).count == 0;
    }
    return known;
  }

  [[nodiscard]] bool holds_dates(std::size_t column) const {
    return first_.profile(column).main_form() == CellForm::date;
  }

  [[nodiscard]] double value_of(std::size_t column, const Cell& cell) const {
    return (cell.form == CellForm::date) == holds_dates(column) ? cell.value : no_value;
  }

  /// Those of a cell that the first rows do not settle, or that speaks against them.
  [[nodiscard]] std::array<Clue, 2> doubtful_clues(std::size_t column) const {
    const ColumnSpelling& guessed = first_.spelling(column);
    if (holds_dates(column)) return {Clue::either_order, Clue::either_order};
    if (!guessed.shows_decimal) return {Clue::point_or_group, Clue::comma_or_group};
    const Clue other_mark = guessed.spelling.decimal == '.' ? Clue::comma : Clue::point;
    return {other_mark, other_mark};
  }

  [[nodiscard]] double read_cell(std::size_t column, std::string_view text) const {
    const ColumnSpelling& guessed = first_.spelling(column);
    const Cell cell = cells().read_fast(text, guessed.spelling);
    if (std::ranges::count(doubtful_clues(column), cell.clue) == 0) return value_of(column, cell);
    if (holds_dates(column) || !guessed.shows_decimal) {
      whole().require_settled({column, holds_dates(column) ? CellForm::date : CellForm::number});
      return value_of(column, cells().read(text, whole().spelling(column).spelling));
    }
    // Later rows can outvote the first, and then the rows already read may be wrong.
    if (!options_.decimal &&
        whole().spelling(column).spelling.decimal != guessed.spelling.decimal) {
      refuse(
          "column {} has both decimal points and decimal commas; give --decimal point or "
          "--decimal comma",
          cite(first_.name(column)));
    }
    return value_of(column, cell);
  }

  [[nodiscard]] char known_decimal(std::size_t column) const {
    const bool settled_later = !first_.spelling(column).shows_decimal && has_whole_;
    return (settled_later ? whole() : first_).spelling(column).spelling.plain_decimal();
  }

  [[nodiscard]] const TableReader& whole() const {
    tbb::collaborative_call_once(reading_whole_, [&] {
      auto reader = std::make_unique<TableReader>(source_, options_);
      reader->read_through({}, {});
      whole_ = std::move(reader);
      has_whole_ = true;
    });
    return *whole_;
  }

  std::shared_ptr<const Source> source_;
  FormatOptions options_;
  RecordsInfo info_;
  TableReader first_;  ///< It never reads beyond the first rows.
  mutable tbb::collaborative_once_flag reading_whole_;
  mutable std::unique_ptr<const TableReader> whole_;
  mutable std::atomic<bool> has_whole_ = false;
  mutable std::atomic<bool> quirks_told_ = false;
};

}  // namespace

std::unique_ptr<Records> open_records(Bytes bytes, const FormatOptions& options,
                                      const Context& context) {
  return std::make_unique<SourceRecords>(open_source(std::move(bytes), options, context), options);
}

}  // namespace lpexplain::io
