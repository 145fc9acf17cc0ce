#include "io/table/reader.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <stdexcept>

#include "base/progress.hpp"
#include "io/source/message.hpp"
#include "io/source/rounds.hpp"

namespace lpexplain::io {
namespace {

/// Each thread reads into one block, which thus stays in its cache.
using ThreadBlocks = tbb::enumerable_thread_specific<Block>;

constexpr std::size_t stops_per_round = 256;

/// Enough to keep every thread busy, unless the table is so wide that they would fill memory.
std::size_t blocks_per_round(std::size_t columns) {
  return std::clamp<std::size_t>((std::size_t{1} << 17) / std::max<std::size_t>(columns, 1), 2, 64);
}

/// What the first pass makes of one block.
struct BlockResult {
  std::size_t rows = 0;
  Quirks quirks;
  std::vector<Profile> profiles;
};

}  // namespace

TableReader::TableReader(std::shared_ptr<const Source> source, const FormatOptions& options,
                         const Context& context, const Observer& observe, std::size_t kept_bytes)
    : TableReader(std::move(source), options) {
  kept_bytes_ = kept_bytes;
  settle(options, [&] { read_through(context, observe); });
}

TableReader::TableReader(std::shared_ptr<const Source> source, const FormatOptions& options)
    : source_(std::move(source)), parser_(options, info().columns.size()) {}

void TableReader::settle(const FormatOptions& options, const std::function<void()>& read_through) {
  constexpr std::size_t rows_to_guess_from = 48;
  adopt(guess_spellings(*source_, options, rows_to_guess_from));
  read_through();

  std::vector<ColumnSpelling> settled =
      settle_spellings(info(), profiles_, parser_.spellings, options);
  bool guessed_wrong = false;
  for (std::size_t k = 0; k < settled.size(); ++k) {
    guessed_wrong |= reads_differently(profiles_[k], spellings_[k].spelling, settled[k].spelling);
  }
  adopt(std::move(settled));
  if (guessed_wrong) read_through();
}

void TableReader::adopt(std::vector<ColumnSpelling> spellings) {
  spellings_ = std::move(spellings);
  for (std::size_t k = 0; k < spellings_.size(); ++k) parser_.spellings[k] = spellings_[k].spelling;
}

void TableReader::forget_blocks() {
  profiles_.assign(info().columns.size(), {});
  quirks_ = {};
  starts_ = {0};
  kept_.assign(info().blocks, nullptr);
  first_lines_.assign(info().blocks, 0);
}

void TableReader::add_block(std::size_t block_rows, std::span<const Profile> profiles) {
  for (std::size_t column = 0; column < profiles_.size(); ++column)
    profiles_[column].add(profiles[column], rows());
  starts_.push_back(rows() + static_cast<RowNumber>(block_rows));
}

void TableReader::read_through(const Context& context, const Observer& observe) {
  const std::size_t columns = info().columns.size();
  forget_blocks();
  arena_.reset();
  arena_ = std::make_unique<ValueArena>(std::min(info().blocks, kept_bytes_ / huge_page));

  ThreadBlocks blocks;
  tbb::enumerable_thread_specific<std::vector<double>> spare_values;
  std::vector<BlockResult> round(blocks_per_round(columns));
  const auto profile_block = [&](std::size_t index) {
    Block& block = blocks.local();
    BlockResult& result = round[index % round.size()];
    source_->read(index, block);
    result.rows = block.rows;
    result.quirks = block.quirks;
    double* const kept = arena_->take(block.rows * columns);
    std::vector<double>& passing = spare_values.local();
    if (kept == nullptr) passing.resize(block.rows * columns);
    parser_.profile(block, block.rows, kept == nullptr ? passing.data() : kept, result.profiles);
    kept_[index] = kept;
    if (!block.lines.empty() &&
        block.lines.back() - block.lines.front() + 1 == std::ssize(block.lines))
      first_lines_[index] = block.lines.front();
    observe(index, block);
  };
  const Progress progress(context, "read");
  const auto gather = [&](std::size_t begin, std::size_t end) {
    for (BlockResult& result : std::span(round).first(end - begin)) {
      add_block(result.rows, result.profiles);
      quirks_.add(result.quirks);
    }
    progress.reach(static_cast<double>(end) / static_cast<double>(info().blocks));
  };
  in_rounds(context, info().blocks, round.size(), profile_block, gather);
}

std::size_t TableReader::block_of(RowNumber row) const {
  if (row < 0 || row >= rows()) throw std::out_of_range("no such row in the table");
  return static_cast<std::size_t>(std::upper_bound(starts_.begin(), starts_.end(), row) -
                                  starts_.begin() - 1);
}

std::optional<RowNumber> TableReader::known_line(RowNumber row) const {
  const std::size_t block = block_of(row);
  if (first_lines_[block] == 0) return std::nullopt;
  return first_lines_[block] + row - starts_[block];
}

std::size_t TableReader::rows_in(std::size_t index) const {
  return static_cast<std::size_t>(starts_[index + 1] - starts_[index]);
}

void TableReader::read_again(std::size_t index, Block& block) const {
  source_->read(index, block);
  if (block.rows != rows_in(index)) refuse("the file changed while it was being read");
}

bool TableReader::kept_values_serve(std::span<const Field> fields) const {
  return std::all_of(fields.begin(), fields.end(), [&](Field field) {
    const Profile& held = profiles_[field.column];
    return held.strays(field.kind).count == held.of(Kind::word).count;
  });
}

void TableReader::scan(const Context& context, std::span<const Field> fields,
                       const Table::Visitor& visit) const {
  const bool use_kept = kept_values_serve(fields);
  const std::size_t round = blocks_per_round(info().columns.size());
  const auto round_start = [&](std::size_t index) {
    return starts_[std::min(index, info().blocks)];
  };
  RowNumber tallest = 0;
  for (std::size_t index = 0; index < info().blocks; index += round) {
    tallest = std::max(tallest, round_start(index + round) - round_start(index));
  }

  Matrix<double> values(fields.size(), static_cast<std::size_t>(tallest));
  ThreadBlocks blocks;
  const auto fill = [&](std::size_t index) {
    const std::size_t count = rows_in(index);
    const auto offset =
        static_cast<std::size_t>(starts_[index] - round_start(index - index % round));
    if (count == 0 || fields.empty()) return;
    double* const to = &values(0, offset);
    if (const double* const kept = use_kept ? kept_[index] : nullptr) {
      for (std::size_t k = 0; k < fields.size(); ++k)
        std::copy_n(kept + fields[k].column * count, count, to + k * values.columns());
    } else {
      read_again(index, blocks.local());
      parser_.read(blocks.local(), fields, to, values.columns());
    }
  };
  const auto show = [&](std::size_t begin, std::size_t end) {
    Batch batch{starts_[begin], static_cast<std::size_t>(starts_[end] - starts_[begin])};
    for (std::size_t k = 0; k < fields.size(); ++k)
      batch.columns.emplace_back(values.row(k).first(batch.rows));
    if (batch.rows > 0) visit(batch);
  };
  in_rounds(context, info().blocks, round, fill, show);
}

RowNumber TableReader::count_rows_with(const Context& context, double value,
                                       std::span<const Field> fields) const {
  RowNumber found = 0;
  scan(context, fields, [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      found += std::any_of(batch.columns.begin(), batch.columns.end(),
                           [&](auto column) { return column[row] == value; })
                   ? 1
                   : 0;
    }
  });
  return found;
}

std::vector<TableReader::Stop> TableReader::find_stops(std::span<const RowNumber> rows) const {
  if (!std::is_sorted(rows.begin(), rows.end())) throw std::invalid_argument("rows must ascend");
  std::vector<Stop> stops;
  for (std::size_t begin = 0; begin < rows.size(); begin = stops.back().end) {
    const std::size_t block = block_of(rows[begin]);
    const auto end = std::lower_bound(rows.begin(), rows.end(), starts_[block + 1]);
    stops.push_back({block, begin, static_cast<std::size_t>(end - rows.begin())});
  }
  return stops;
}

void TableReader::visit_rows(const Context& context, std::span<const RowNumber> rows,
                             const RowVisitor& visit) const {
  const std::vector<Stop> stops = find_stops(rows);
  ThreadBlocks blocks;
  in_rounds(context, stops.size(), stops_per_round, [&](std::size_t index) {
    const Stop& stop = stops[index];
    Block& block = blocks.local();
    read_again(stop.block, block);
    for (std::size_t k = stop.begin; k < stop.end; ++k) {
      visit(k, block, static_cast<std::size_t>(rows[k] - starts_[stop.block]));
    }
  });
}

Matrix<double> TableReader::fetch(const Context& context, std::span<const Field> fields,
                                  std::span<const RowNumber> rows) const {
  const bool use_kept = kept_values_serve(fields);
  const std::vector<Stop> stops = find_stops(rows);
  Matrix<double> values(rows.size(), fields.size());
  ThreadBlocks blocks;
  in_rounds(context, stops.size(), stops_per_round, [&](std::size_t index) {
    const Stop& stop = stops[index];
    const double* const kept = use_kept ? kept_[stop.block] : nullptr;
    const std::size_t count = rows_in(stop.block);
    Block& block = blocks.local();
    if (kept == nullptr) read_again(stop.block, block);
    for (std::size_t position = stop.begin; position < stop.end; ++position) {
      const auto row = static_cast<std::size_t>(rows[position] - starts_[stop.block]);
      for (std::size_t k = 0; k < fields.size(); ++k) {
        values(position, k) =
            kept == nullptr ? value(block, row, fields[k]) : kept[fields[k].column * count + row];
      }
    }
  });
  return values;
}

std::string TableReader::cite_cell(RowNumber row, std::size_t column) const {
  std::string cited;
  visit_rows({}, {&row, 1}, [&](std::size_t, const Block& block, std::size_t within) {
    cited = cite(block.text(within, column));
    cited += block.is_text() ? fmt::format(" on line {}", block.lines[within])
                             : fmt::format(" in row {}", row);
  });
  return cited;
}

}  // namespace lpexplain::io
