#include "io/table/source_table.hpp"

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/category_coder.hpp"
#include "data/predicate.hpp"
#include "io/filters/filter_columns.hpp"
#include "io/formats.hpp"
#include "io/source/message.hpp"
#include "io/table/missing_codes.hpp"
#include "io/table/open.hpp"

namespace lpexplain::io {
namespace {

void require_features(const TableReader& reader, const TableInfo& info) {
  if (!info.features.empty() || !info.categories.empty()) return;
  std::vector<std::string> columns;
  bool all_missing = true;
  for (const SkippedColumn& column : info.skipped_columns) {
    columns.push_back(fmt::format("{} ({})", cite(column.name), column.reason));
    all_missing &= column.reason == skip_reason::empty || column.reason == "label";
  }
  if (all_missing)
    refuse("every value in its {} is missing (empty or NaN)", count_text(reader.rows(), "row"));
  refuse("it has no column of numbers or categories to use, only {}{}", listed(columns),
         reader.info().columns.size() == 1 ? "; if that is several columns, give --delimiter" : "");
}

/// The features, and the columns that would be if they held anything but codes.
std::vector<std::size_t> columns_of_readings(const TableReader& reader, const Roles& roles) {
  std::vector<std::size_t> columns;
  columns.reserve(roles.fields.numbers.size());
  for (const Field& field : roles.fields.numbers) columns.push_back(field.column);
  for (std::size_t k = 0; k < reader.info().columns.size(); ++k) {
    if (reader.profile(k).of(Clue::code).count > 0 &&
        contains(roles.info.skipped_columns,
                 SkippedColumn{reader.name(k), std::string(skip_reason::empty)}))
      columns.push_back(k);
  }
  return sorted_distinct(std::move(columns));
}

}  // namespace

template <class ValueOf>
double SourceTable::time_of(const ValueOf& value_of) const {
  if (info().time_kind == TimeKind::number) return value_of(0);
  double seconds = no_value;
  for (std::size_t k = 0; k < roles_.clocks.size(); ++k) {
    const double part = roles_.clocks[k].epoch.seconds(value_of(k));
    if (!std::isfinite(part)) break;
    seconds = std::round(((k == 0 ? 0 : seconds) + part) * 1000) / 1000;
  }
  return seconds;
}

void SourceTable::scan(const Context& context, std::span<const ColumnNumber> columns,
                       const Visitor& visit) const {
  reader_->scan(context, fields().pick(columns), visit);
}

Matrix<double> SourceTable::fetch(const Context& context, std::span<const RowNumber> rows) const {
  return reader_->fetch(context, fields().numbers, rows);
}

std::vector<RowLabel> SourceTable::label(const Context& context,
                                         std::span<const RowNumber> rows) const {
  std::vector<RowLabel> labels(rows.size());
  SetAsideCells none;
  read_details(context, rows, {}, labels, {}, none);
  return labels;
}

RowDetails SourceTable::details(const Context& context, std::span<const RowNumber> rows) const {
  SetAsideCells none;
  return details_and_cells(context, rows, none);
}

RowDetails SourceTable::details_and_cells(const Context& context, std::span<const RowNumber> rows,
                                          SetAsideCells& aside) const {
  aside.columns.assign(roles_.set_aside.size(), std::vector<SetAsideCell>(aside.rows.size()));
  // Threads read the cells in any order, so they wait as strings for their codes: so many at most.
  constexpr std::size_t most_waiting = std::size_t{1} << 19;
  const std::size_t width = fields().categories.size();
  const std::size_t height = width == 0 ? rows.size() : most_waiting / width;
  std::vector<RowLabel> labels(rows.size());
  std::vector<CategoryCoder> coders(width);
  for (std::size_t first = 0; first < rows.size(); first += height) {
    const std::size_t count = std::min(height, rows.size() - first);
    std::vector<std::string> cells(count * width);
    read_details(context, rows.subspan(first, count), fields().categories,
                 std::span(labels).subspan(first, count), cells, aside);
    for (std::size_t k = 0; k < cells.size(); ++k) coders[k % width].add(cells[k]);
  }
  return make_details(info(), std::move(labels), std::move(coders));
}

void SourceTable::read_details(const Context& context, std::span<const RowNumber> rows,
                               std::span<const CategoryField> categories,
                               std::span<RowLabel> labels, std::span<std::string> cells,
                               SetAsideCells& aside) const {
  bool complete = !roles_.id && roles_.clocks.empty() && categories.empty() && aside.rows.empty();
  for (std::size_t k = 0; k < rows.size() && complete; ++k) {
    labels[k].line = reader_->known_line(rows[k]);
    complete = labels[k].line.has_value();
  }
  if (complete) return;
  reader_->visit_rows(context, rows,
                      [&](std::size_t position, const Block& block, std::size_t row) {
                        const BlockView view = block;
                        RowLabel& label = labels[position];
                        if (block.is_text()) label.line = block.lines[row];
                        if (roles_.id) label.id = block.text(row, *roles_.id);
                        const double time = time_of([&](std::size_t k) {
                          return reader_->parser().value(view, row, roles_.clocks[k].field);
                        });
                        if (!std::isnan(time)) label.time = time;
                        read_set_aside(rows[position], view, row, aside);
                        std::string room;
                        for (std::size_t k = 0; k < categories.size(); ++k) {
                          cells[position * categories.size() + k] =
                              reader_->parser().category(view, row, categories[k], room);
                        }
                      });
}

void SourceTable::read_set_aside(RowNumber row, const BlockView& block, std::size_t within,
                                 SetAsideCells& aside) const {
  const std::size_t position = position_in(aside.rows, row);
  if (position == aside.rows.size() || aside.rows[position] != row) return;
  std::string room;
  for (std::size_t k = 0; k < aside.columns.size(); ++k) {
    const Field field = roles_.set_aside_fields[k];
    SetAsideCell& cell = aside.columns[k][position];
    if (field.form == CellForm::word) {
      cell.word = reader_->parser().category(block, within, {field.column}, room);
    } else {
      cell.number = reader_->parser().value(block, within, field);
    }
  }
}

void SourceTable::scan_set_aside(const Context& context, std::size_t column,
                                 const Visitor& visit) const {
  const Field field = roles_.set_aside_fields[column];
  reader_->scan(context,
                field.form == CellForm::word ? Fields{.categories = {{field.column}}}
                                             : Fields{.numbers = {field}},
                visit);
}

void SourceTable::scan_times(const Context& context, const Visitor& visit) const {
  if (roles_.clocks.empty()) {
    Table::scan_times(context, visit);
    return;
  }
  Fields wanted;
  for (const Clock& clock : roles_.clocks) wanted.numbers.push_back(clock.field);
  if (roles_.series) wanted.categories = {*roles_.series};
  std::vector<double> times;
  reader_->scan(context, wanted, [&](Batch batch) {
    times.resize(batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row)
      times[row] = time_of([&](std::size_t k) { return batch.columns[k][row]; });
    batch.columns = {times};
    visit(batch);
  });
}

std::vector<RowNumber> SourceTable::count(const Context& context,
                                          std::span<const RowFilter> filters) const {
  std::vector<RowNumber> counts = Table::count(context, filters);
  if (info().empty_rows.empty()) return counts;
  const std::vector<CategoryCells> no_categories(info().categories.size(),
                                                 CategoryCells{.codes = {CategoryCells::missing}});
  Batch empty_row{.rows = 1, .categories = no_categories};
  empty_row.columns.assign(info().features.size(), {&no_value, 1});
  const auto columns = count_to<ColumnNumber>(info().described_number());
  const ColumnViews views = ColumnViews::of(empty_row, columns, info());
  for (std::size_t k = 0; k < counts.size(); ++k)
    counts[k] -= count_matches(filters[k], views) * std::ssize(info().empty_rows);
  return counts;
}

Dataset open_table(Bytes bytes, const ReadOptions& options, const Context& context) {
  return open_table(open_source(std::move(bytes), options.format, context),
                    TableReader::usual_kept_bytes, options, context);
}

Dataset open_table(std::unique_ptr<Source> source, std::size_t kept_bytes,
                   const ReadOptions& options, const Context& context) {
  OutlierChoice choice(source->info, options);
  auto reader = std::make_unique<TableReader>(std::move(source), options.format);
  const auto observe = [&](std::size_t index, const Block& block) { choice.observe(index, block); };
  reader->read_through(context, {.observe = observe, .kept_bytes = kept_bytes});
  return make_dataset(std::move(reader), choice, options, context);
}

Dataset make_dataset(std::unique_ptr<TableReader> reader, const OutlierChoice& choice,
                     const ReadOptions& options, const Context& context) {
  // Named features make a table of no rows well defined, as a day without new rows needs.
  if (reader->rows() == 0 && options.columns.features.empty()) refuse("it has no rows of data");

  OutlierChoice::Result chosen = choice.decide(*reader, context);
  const OutlierOptions& means = options.outliers;
  if (const std::string& fault = reader->info().label_fault;
      !fault.empty() && !chosen.outliers && !means.detect && means.rows_file.empty() &&
      means.top.empty())
    refuse("{}; --detect or --outliers reads it without them", fault);
  Roles roles = assign_roles(*reader, options.columns, chosen.reserved, context);
  require_features(*reader, roles.info);

  const std::vector<std::size_t> features = columns_of_readings(*reader, roles);
  roles.info.missing_codes = taken_codes(*reader, features);
  std::vector<Note> notes = code_notes(*reader, features);
  for (const std::vector<Note>& more :
       {reader->info().notes, reader->quirks().notes(), roles.info.notes, chosen.notes}) {
    notes.insert(notes.end(), more.begin(), more.end());
  }
  roles.info.notes = std::move(notes);
  roles.info.filter_columns = filter_columns(*reader, roles.fields, context);
  for (const auto& [file, first_block] : reader->info().parts)
    roles.info.files.push_back({file.name, file.path, reader->first_row_of(first_block)});
  return {std::make_unique<SourceTable>(std::move(reader), std::move(roles)),
          std::move(chosen.outliers)};
}

}  // namespace lpexplain::io
