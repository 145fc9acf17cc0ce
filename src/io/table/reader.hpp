#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/source/source.hpp"
#include "io/table/block_parser.hpp"
#include "io/table/spelling.hpp"
#include "io/table/value_arena.hpp"

namespace lpexplain::io {

/// A file that has been read through once, and so is known: its rows, what each column holds, and
/// how. The values of its first blocks stay in memory; the others are parsed again if asked for.
/// A table whose blocks lie on other machines overrides the passes.
class TableReader {
 public:
  /// Sees every block of the first pass, on any thread. It may see a block again.
  using Observer = std::function<void(std::size_t index, const Block&)>;
  /// `position` is among the rows asked for, and `row` is within `block`.
  using RowVisitor = std::function<void(std::size_t position, const Block& block, std::size_t row)>;

  static constexpr std::size_t usual_kept_bytes = std::size_t{176} << 20;

  TableReader(std::shared_ptr<const Source> source, const FormatOptions& options,
              const Context& context, const Observer& observe,
              std::size_t kept_bytes = usual_kept_bytes);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  virtual ~TableReader() = default;

  [[nodiscard]] const SourceInfo& info() const { return source_->info; }
  [[nodiscard]] RowNumber rows() const { return starts_.back(); }
  [[nodiscard]] const Quirks& quirks() const { return quirks_; }
  [[nodiscard]] const std::string& name(std::size_t column) const {
    return info().columns[column].name;
  }
  [[nodiscard]] const Profile& profile(std::size_t column) const { return profiles_[column]; }
  [[nodiscard]] const ColumnSpelling& spelling(std::size_t column) const {
    return spellings_[column];
  }

  /// As Table::scan and Table::fetch.
  virtual void scan(const Context& context, std::span<const Field> fields,
                    const Table::Visitor& visit) const;
  [[nodiscard]] virtual Matrix<double> fetch(const Context& context, std::span<const Field> fields,
                                             std::span<const RowNumber> rows) const;

  /// How many rows have `value` in any of `fields`.
  [[nodiscard]] virtual RowNumber count_rows_with(const Context& context, double value,
                                                  std::span<const Field> fields) const;

  /// Shows `visit` each of `rows`, which ascend, on any thread.
  virtual void visit_rows(const Context& context, std::span<const RowNumber> rows,
                          const RowVisitor& visit) const;
  [[nodiscard]] double value(const Block& block, std::size_t row, Field field) const {
    return parser_.value(block, row, field);
  }

  /// The line of a row, if it is known without reading the file again.
  [[nodiscard]] std::optional<RowNumber> known_line(RowNumber row) const;

  /// A cell for a message, such as `"oops" on line 12`.
  [[nodiscard]] std::string cite_cell(RowNumber row, std::size_t column) const;

 protected:
  /// Reads nothing yet: call `settle`.
  TableReader(std::shared_ptr<const Source> source, const FormatOptions& options);

  /// Calls `read_through` with guessed spellings, and again if they prove wrong. That starts with
  /// `forget_blocks` and gives each block to `add_block`.
  void settle(const FormatOptions& options, const std::function<void()>& read_through);
  void forget_blocks();
  void add_block(std::size_t block_rows, std::span<const Profile> profiles);
  [[nodiscard]] const BlockParser& parser() const { return parser_; }

 private:
  /// The rows asked for that lie in one block.
  struct Stop {
    std::size_t block;
    std::size_t begin;
    std::size_t end;
  };

  void adopt(std::vector<ColumnSpelling> spellings);
  void read_through(const Context& context, const Observer& observe);
  void read_again(std::size_t index, Block& block) const;
  [[nodiscard]] std::size_t block_of(RowNumber row) const;
  [[nodiscard]] std::size_t rows_in(std::size_t index) const;
  [[nodiscard]] std::vector<Stop> find_stops(std::span<const RowNumber> rows) const;
  /// Whether the values in memory are those of `fields`, for the blocks that have any.
  [[nodiscard]] bool kept_values_serve(std::span<const Field> fields) const;

  std::shared_ptr<const Source> source_;
  std::size_t kept_bytes_ = 0;
  BlockParser parser_;
  std::vector<ColumnSpelling> spellings_;
  std::vector<Profile> profiles_;
  Quirks quirks_;
  std::vector<RowNumber> starts_;  ///< Each block's first row, and then the row count.
  std::unique_ptr<ValueArena> arena_;
  std::vector<const double*> kept_;     ///< Each block's values, column by column; or null.
  std::vector<RowNumber> first_lines_;  ///< Of each block whose rows are one line apart; else 0.
};

}  // namespace lpexplain::io
