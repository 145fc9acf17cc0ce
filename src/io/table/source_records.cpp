#include <atomic>

#include "base/threads.hpp"
#include "io/formats.hpp"
#include "io/source/rounds.hpp"
#include "io/table/open.hpp"
#include "io/table/record_numbers.hpp"

namespace lpexplain::io {
namespace {

class FileRecords final : public Records {
 public:
  FileRecords(std::shared_ptr<const Source> source, const FormatOptions& options)
      : source_(std::move(source)),
        reader_(options),
        numbers_(source_, options),
        info_{source_->info.names(), source_->info.notes} {}

  [[nodiscard]] const RecordsInfo& info() const override { return info_; }

  void scan(const Context& context, const Visitor& visit) const override {
    constexpr std::size_t blocks_per_thread = 4;
    std::vector<Block> round;
    with_threads(context.threads, [&] { round.resize(blocks_per_thread * thread_count()); });
    const auto read = [&](std::size_t index) {
      Block& block = round[index % round.size()];
      source_->read(index, block);
      block.spell_out();
    };
    RowNumber rows = 0;
    Quirks quirks;
    const auto show = [&](std::size_t begin, std::size_t end) {
      std::vector<RecordBatch> batches;
      for (const Block& block : std::span(round).first(end - begin)) {
        if (block.rows > 0)
          batches.push_back(
              {rows, block.rows, block.columns, block.cells, block.lines, block.whole_text});
        rows += static_cast<RowNumber>(block.rows);
        quirks.add(block.quirks);
      }
      if (!batches.empty()) visit(batches);
    };
    in_rounds(context, source_->info.blocks, round.size(), read, show);

    // Only a whole pass finds these, too late for `info`.
    if (quirks_told_.exchange(true) || !context.on_notice) return;
    for (const Note& note : quirks.notes()) context.on_notice(note.text);
  }

  [[nodiscard]] bool is_missing(std::string_view cell) const override {
    return reader_.is_missing(cell);
  }

  [[nodiscard]] std::optional<double> number(std::size_t column,
                                             std::string_view text) const override {
    return numbers_.guess(column, text);
  }

  void read_numbers(const RecordBatch& batch, std::span<const std::size_t> columns,
                    double* values) const override {
    numbers_.read(batch, columns, values);
  }

  void clear_missing(std::span<std::string_view> cells) const override {
    for (std::string_view& cell : cells) {
      if (reader_.is_missing(cell)) cell = {};
    }
  }

 private:
  std::shared_ptr<const Source> source_;
  CellReader reader_;
  RecordNumbers numbers_;
  RecordsInfo info_;
  mutable std::atomic<bool> quirks_told_ = false;
};

}  // namespace

std::unique_ptr<Records> open_records(Bytes bytes, const FormatOptions& options,
                                      const Context& context) {
  return std::make_unique<FileRecords>(open_source(std::move(bytes), options, context), options);
}

}  // namespace lpexplain::io
