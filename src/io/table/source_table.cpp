#include <algorithm>
#include <cmath>

#include "base/number_text.hpp"
#include "io/formats.hpp"
#include "io/outliers/outlier_choice.hpp"
#include "io/source/message.hpp"
#include "io/table/missing_codes.hpp"
#include "io/table/open.hpp"
#include "io/table/roles.hpp"

namespace lpexplain::io {
namespace {

class FileTable final : public Table {
 public:
  FileTable(std::unique_ptr<TableReader> reader, Roles roles)
      : reader_(std::move(reader)), roles_(std::move(roles)) {}

  [[nodiscard]] const TableInfo& info() const override { return roles_.info; }

  void scan(const Context& context, std::span<const std::size_t> features,
            const Visitor& visit) const override {
    std::vector<Field> fields;
    for (const std::size_t feature : features) fields.push_back(roles_.features.at(feature));
    reader_->scan(context, fields, visit);
  }

  [[nodiscard]] Matrix<double> fetch(const Context& context,
                                     std::span<const RowNumber> rows) const override {
    return reader_->fetch(context, roles_.features, rows);
  }

  [[nodiscard]] std::vector<RowLabel> label(const Context& context,
                                            std::span<const RowNumber> rows) const override {
    std::vector<RowLabel> labels(rows.size());
    bool complete = !roles_.id && roles_.clocks.empty();
    for (std::size_t k = 0; k < rows.size() && complete; ++k) {
      labels[k].line = reader_->known_line(rows[k]);
      complete = labels[k].line.has_value();
    }
    if (complete) return labels;
    reader_->visit_rows(context, rows,
                        [&](std::size_t position, const Block& block, std::size_t row) {
                          RowLabel& label = labels[position];
                          if (block.is_text()) label.line = block.lines[row];
                          if (roles_.id) label.id = block.text(row, *roles_.id);
                          label.time = time_of(block, row);
                        });
    return labels;
  }

 private:
  [[nodiscard]] std::optional<double> time_of(const Block& block, std::size_t row) const {
    std::optional<double> seconds;
    for (const Clock& clock : roles_.clocks) {
      const double part =
          (reader_->value(block, row, clock.field) - clock.origin) * clock.seconds_per_unit;
      if (std::isnan(part)) break;
      seconds = std::round((seconds.value_or(0) + part) * 1000) / 1000;
    }
    return seconds;
  }

  std::unique_ptr<TableReader> reader_;
  Roles roles_;
};

void require_features(const TableReader& reader, const Roles& roles) {
  if (!roles.features.empty()) return;
  std::vector<std::string> columns;
  bool all_missing = true;
  for (const SkippedColumn& column : roles.info.skipped_columns) {
    columns.push_back(fmt::format("{} ({})", cite(column.name), column.reason));
    all_missing &= column.reason == "empty" || column.reason == "label";
  }
  if (all_missing)
    refuse("every value in its {} is missing (empty or NaN)", count_text(reader.rows(), "row"));
  refuse("it has no column of numbers to use, only {}{}", listed(columns),
         reader.info().columns.size() == 1 ? "; if that is several columns, give --delimiter" : "");
}

}  // namespace

Dataset open_table(Bytes bytes, const ReadOptions& options, const Context& context) {
  return open_table(open_source(std::move(bytes), options.format, context),
                    TableReader::usual_kept_bytes, options, context);
}

Dataset open_table(std::unique_ptr<Source> source, std::size_t kept_bytes,
                   const ReadOptions& options, const Context& context) {
  OutlierChoice choice(source->info, options);
  auto reader = std::make_unique<TableReader>(
      std::move(source), options.format, context,
      [&](std::size_t index, const Block& block) { choice.observe(index, block); }, kept_bytes);
  return make_dataset(std::move(reader), choice, options, context);
}

Dataset make_dataset(std::unique_ptr<TableReader> owned, const OutlierChoice& choice,
                     const ReadOptions& options, const Context& context) {
  const TableReader& reader = *owned;
  // Named features make a table of no rows well defined, as a day without new rows needs.
  if (reader.rows() == 0 && options.columns.features.empty()) refuse("it has no rows of data");

  OutlierChoice::Result chosen = choice.decide(reader, context);
  Roles roles = assign_roles(reader, options.columns, chosen.reserved);
  require_features(reader, roles);

  std::vector<Note> notes = find_missing_codes(reader, roles.features, context);
  for (const std::vector<Note>& more :
       {reader.info().notes, reader.quirks().notes(), roles.info.notes, chosen.notes}) {
    notes.insert(notes.end(), more.begin(), more.end());
  }
  roles.info.notes = std::move(notes);
  return {std::make_unique<FileTable>(std::move(owned), std::move(roles)),
          std::move(chosen.outliers)};
}

}  // namespace lpexplain::io
