#include "io/frame/frame_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "data/booleans.hpp"
#include "io/outliers/outlier_choice.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain {

void FrameCells::read(std::size_t /*first*/, std::span<double> values) const {
  std::ranges::fill(values, io::no_value);
}

void FrameCells::pick(std::size_t first, std::span<const std::size_t> rows,
                      std::span<double> values) const {
  for (std::size_t k = 0; k < rows.size(); ++k) read(first + rows[k], values.subspan(k, 1));
}

std::string_view FrameCells::text(std::size_t /*row*/, std::string& /*room*/) const { return {}; }

namespace io {
namespace {

/// Infinity times 0 is NaN. With no branch, this runs on vectors.
void clear_infinities(std::span<double> values) {
  for (double& value : values) value *= value * 0 + 1;
}

class SliceRows final : public TypedRows {
 public:
  explicit SliceRows(Slice slice) : slice_(std::move(slice)) {}

  void read_numbers(std::size_t column, std::span<double> values) const override {
    if (type(column) != CellType::number) {
      std::ranges::fill(values, no_value);
      return;
    }
    cells(column).read(slice_.first, values);
    clear_infinities(values);
  }

  void pick_numbers(std::size_t column, std::span<const std::size_t> rows,
                    std::span<double> values) const override {
    std::ranges::fill(values, no_value);
    if (type(column) != CellType::number) return;
    cells(column).pick(slice_.first, rows, values);
    clear_infinities(values);
  }

  [[nodiscard]] Cell cell(std::size_t row, std::size_t column, const CellReader& reader,
                          const Spelling& spelling) const override {
    if (holds_text(type(column))) {
      std::string room;
      const std::string_view text = cells(column).text(slice_.first + row, room);
      if (reader.is_plain_word(text)) return {CellForm::word};
      Cell found = reader.read_fast(text, spelling);
      found.padded = text.empty() ? text.data() != nullptr : trim_blanks(text).size() < text.size();
      return found;
    }
    const double found = value(row, column);
    if (std::isnan(found)) return {CellForm::missing};
    if (type(column) == CellType::number)
      return spelling.compact_dates ? reader.read(text(row, column), spelling) : reader.read(found);
    if (type(column) == CellType::time) return {CellForm::time, found};
    return type(column) == CellType::date ? Cell{CellForm::date, found} : Cell{CellForm::word};
  }

  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const override {
    std::string room;
    const std::string_view own = cells(column).text(slice_.first + row, room);
    if (holds_text(type(column)) || !own.empty()) return std::string(own);
    const double found = value(row, column);
    if (std::isnan(found)) return {};
    if (type(column) == CellType::flag) return std::string(boolean_cell(found != 0));
    return type(column) == CellType::date ? time_text(std::round(found * 86'400e3) / 1e3)
                                          : number_cell(found);
  }

  [[nodiscard]] std::size_t end_of_run(std::size_t row, std::size_t column) const override {
    std::size_t end = row + 1;
    if (holds_text(type(column))) {
      const std::string first = text(row, column);
      std::string room;
      while (end < slice_.rows && cells(column).text(slice_.first + end, room) == first) ++end;
      return end;
    }
    const double first = value(row, column);
    for (std::array<double, 64> ahead{}; end < slice_.rows; end += ahead.size()) {
      const auto next = std::span(ahead).first(std::min(ahead.size(), slice_.rows - end));
      cells(column).read(slice_.first + end, next);
      const auto other = std::ranges::find_if(next, [&](double later) { return later != first; });
      if (other != next.end()) return end + (other - next.begin());
    }
    return slice_.rows;
  }

  [[nodiscard]] bool is_blank(std::size_t column) const override {
    return !slice_.frame->columns[column].cells;
  }

 private:
  [[nodiscard]] CellType type(std::size_t column) const {
    return slice_.frame->columns[column].type;
  }
  [[nodiscard]] const FrameCells& cells(std::size_t column) const {
    static const FrameCells blank;
    const auto& own = slice_.frame->columns[column].cells;
    return own ? *own : blank;
  }
  [[nodiscard]] double value(std::size_t row, std::size_t column) const {
    double found = 0;
    cells(column).read(slice_.first + row, {&found, 1});
    return found;
  }

  Slice slice_;
};

}  // namespace

std::vector<Slice> slice_up(Frame frame) {
  constexpr std::size_t cells_per_slice = std::size_t{1} << 15;
  constexpr std::size_t fewest_rows = 64;
  const auto whole = std::make_shared<const Frame>(std::move(frame));
  const std::size_t height =
      std::max(fewest_rows, cells_per_slice / std::max<std::size_t>(whole->columns.size(), 1));
  std::vector<Slice> slices;
  for (std::size_t first = 0; first < whole->rows; first += height) {
    slices.push_back({whole, first, std::min(height, whole->rows - first)});
  }
  return slices;
}

void fill_block(Slice slice, Block& block) {
  block.rows = slice.rows;
  block.columns = slice.frame->columns.size();
  block.typed = std::make_unique<SliceRows>(std::move(slice));
}

Block as_block(Frame frame) {
  const std::size_t rows = frame.rows;
  Block block;
  fill_block({std::make_shared<const Frame>(std::move(frame)), 0, rows}, block);
  return block;
}

SourceInfo describe_columns(const Frame& frame) {
  if (frame.columns.empty()) refuse("it has no columns");
  check_columns(frame.columns.size());
  std::vector<std::string> names;
  names.reserve(frame.columns.size());
  for (const FrameColumn& column : frame.columns) names.push_back(column.name);
  SourceInfo info{.columns = name_columns(names)};
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto [type, storage] = frame.columns[k].type;
    if (storage == CellType::Storage::strings) info.columns[k].declared = {true, type};
    info.columns[k].stored = frame.columns[k].type;
    info.columns[k].origin = frame.columns[k].origin;
  }
  return info;
}

void require_same_columns(const SourceInfo& info, const Frame& frame) {
  if (const auto names = describe_columns(frame).names(); names != info.names()) {
    refuse("some rows have the columns {}, and others {}", listed(info.names()), listed(names));
  }
}

Dataset read_as_table(const ReadOptions& options, const Context& context,
                      const std::function<Dataset()>& read) {
  check_outlier_options(options.outliers);
  if (!options.outliers.rows_file.empty()) refuse("--outliers is for tables in files");
  const Progress progress(context, "read");
  try {
    Dataset dataset = read();
    dataset.top = detector_top(options.outliers, dataset.table->info().rows);
    progress.finish();
    return dataset;
  } catch (const InputError& error) {
    refuse("the table: {}", error.what());
  }
}

}  // namespace io
}  // namespace lpexplain
