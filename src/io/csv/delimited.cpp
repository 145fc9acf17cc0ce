#include <algorithm>
#include <bitset>
#include <set>
#include <utility>

#include "base/ascii.hpp"
#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "data/doubt.hpp"
#include "io/cells/simd.hpp"
#include "io/csv/footers.hpp"
#include "io/csv/layout.hpp"
#include "io/csv/sum_rows.hpp"
#include "io/formats.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// Where a row starts.
struct RowStart {
  std::uint64_t offset;
  RowNumber line;
};

/// The start of a row about a chunk on from `from`, if the index shows one without any reading.
std::optional<RowStart> look_up_row(const Text& text, const Layout& layout, RowStart from) {
  // With or without a last line end, a small table is one block, and its sums round alike.
  if (layout.end - from.offset <= chunk_bytes / 2) return RowStart{layout.end, 0};
  const std::size_t here = from.offset / chunk_bytes;
  const std::size_t next = (from.offset + chunk_bytes / 2) / chunk_bytes;
  const char quote = layout.dialect.quote;
  if (next >= text.chunks.size() || layout.dialect.newline != '\n' ||
      (quote != '"' && quote != '\0'))
    return std::nullopt;
  const Chunk& last = text.chunks[next];
  const bool quoted = quote != '\0' && (text.chunks[here].has_quote || last.has_quote);
  if (quoted || last.last_line_start <= from.offset || last.last_line_start > layout.end)
    return std::nullopt;
  return RowStart{last.last_line_start, last.last_line};
}

/// The same, by following the quotation marks.
RowStart read_to_row(const Bytes& bytes, const Layout& layout, RowStart from, std::string& buffer) {
  constexpr std::size_t first_look = 4096;  // Past the chunk, for the end of its last row.
  const std::uint64_t left = layout.end - from.offset;
  const auto line_after = [&](std::string_view text) {
    return from.line + static_cast<RowNumber>(simd().count_bytes(text, layout.dialect.newline));
  };
  for (std::size_t look = first_look;; look = std::min(look * 8, max_row_bytes + 1)) {
    const std::string_view text =
        bytes.read(from.offset, std::min<std::uint64_t>(chunk_bytes + look, left), buffer);
    const auto size = find_row_end(text, chunk_bytes, layout.dialect,
                                   text.size() == left || look > max_row_bytes);
    if (!size) continue;
    if (*size > chunk_bytes + first_look)
      check_row_bytes(*size - chunk_bytes, line_after(text.substr(0, chunk_bytes)));
    return {from.offset + *size, line_after(text.substr(0, *size))};
  }
}

/// Each block's first row, and then the end.
std::vector<RowStart> cut_into_blocks(const Text& text, const Layout& layout,
                                      const Context& context) {
  std::vector<RowStart> cuts = {{layout.begin, layout.first_line}};
  std::string buffer;
  while (cuts.back().offset < layout.end) {
    check_stop(context);
    const std::optional<RowStart> known = look_up_row(text, layout, cuts.back());
    cuts.push_back(known ? *known : read_to_row(text.bytes, layout, cuts.back(), buffer));
  }
  return cuts;
}

/// Knows the header when it comes again, as where one file was appended to another.
class HeaderWatch {
 public:
  explicit HeaderWatch(const Layout& layout) : layout_(layout) {
    for (const std::string& name : layout.names) {
      if (name.empty() || !is_letter(name.front())) continue;
      names_.insert(to_lower(name));
      glances_.set(glance(name));
    }
  }

  /// Whether the row could be a header, by its cells' first letters and lengths.
  /// Every row comes here, so it does not branch on them.
  [[nodiscard]] bool stands_out(std::span<const std::string_view> cells) const {
    bool found = glances_[glance(cells.back())];
    for (const std::string_view cell : cells.first(std::min<std::size_t>(cells.size(), 2)))
      found |= glances_[glance(cell)];
    return found;
  }

  /// Throws InputError if the row names columns, but not as the header does.
  [[nodiscard]] bool is_repeat(const SplitRow& row, std::span<const std::string_view> cells) const {
    if (names_.empty()) return false;
    const auto same = [](std::string_view cell, std::string_view name) {
      constexpr std::string_view mark = "\uFEFF";  // Each of the files may have begun with one.
      return same_letters(cell.substr(cell.starts_with(mark) ? mark.size() : 0), name);
    };
    if (std::ranges::equal(cells, layout_.names, same)) return true;
    if (!layout_.has_values) return false;
    std::set<std::string> found;
    for (const std::string_view cell : cells) {
      if (read_number(cell, '.')) return false;
      if (std::string lower = to_lower(cell); names_.contains(lower))
        found.insert(std::move(lower));
    }
    if (found.size() < 2 || 2 * found.size() <= names_.size()) return false;
    refuse(
        "line {} is a second header, with other columns or in another order; save the parts as "
        "separate files, which are matched by name",
        row.line);
  }

 private:
  static constexpr std::size_t lengths = 32;
  static std::size_t glance(std::string_view cell) {
    constexpr unsigned lower_case = 0x20;
    const unsigned first = cell.empty() ? 0 : static_cast<unsigned char>(cell[0]) | lower_case;
    return first * lengths + std::min(cell.size(), lengths - 1);
  }

  const Layout& layout_;
  std::set<std::string> names_;  ///< Those that are words, which no row of data would repeat.
  std::bitset<256 * lengths> glances_;
};

class DelimitedSource final : public Source {
 public:
  DelimitedSource(Text text, Layout layout, const Context& context)
      : cuts_(cut_into_blocks(text, layout, context)),
        bytes_(std::move(text.bytes)),
        layout_(std::move(layout)),
        header_(layout_) {
    info = {.columns = name_columns(layout_.names),
            .notes = layout_.notes,
            .blocks = cuts_.size() - 1,
            .delimiter = layout_.dialect.delimiter};
    for (std::size_t k = 0; k < std::min(info.columns.size(), layout_.written.size()); ++k)
      info.columns[k].written = layout_.written[k];
    for (std::size_t k = 0; k < std::min(info.columns.size(), layout_.in_pandas.size()); ++k)
      info.columns[k].origin.pandas = layout_.in_pandas[k];
    if (layout_.may_have_sums) sums_ = find_sum_rows(*this, layout_.decimal, context);
    for (const RowNumber line : {sums_.first, sums_.last}) {
      if (line == 0) continue;
      info.notes.push_back(
          {Note::Level::info,
           fmt::format("Line {} is the sum of the other rows, and is passed over.", line)});
    }
  }

  void read(std::size_t index, Block& block) const override {
    constexpr std::size_t most_cells = std::size_t{1} << 23;
    const RowStart start = cuts_[index];
    const std::string_view text =
        bytes_.read(start.offset, cuts_[index + 1].offset - start.offset, block.buffer);
    block.whole_text = text;
    block.columns = layout_.names.size();
    block.cells.clear();
    block.lines.clear();
    block.empty_rows.clear();
    block.quirks = {};
    RowSplitter splitter(text, layout_.dialect, start.line, block.scratch);
    for (RowNumber open_quote_above = 0; !splitter.done();) {
      const SplitRow row = splitter.next(block.cells);
      const auto cells = std::span(block.cells).last(row.cells);
      const RowKind kind = kind_of(row, cells, block.quirks);
      if (kind == RowKind::empty) {
        std::ranges::fill(cells, std::string_view());
        block.empty_rows.push_back(block.lines.size());
        block.lines.push_back(row.line);
      } else if (kind == RowKind::data) {
        block.quirks.padded |= row.padded && layout_.dialect.delimiter != ' ';
        if (row.cells != block.columns || row.spans_lines || row.stray_quote) {
          const bool unended = splitter.done() && text.back() != layout_.dialect.newline;
          judge_irregular(row, open_quote_above, cells, unended, block.quirks);
        }
        block.lines.push_back(row.line);
      }
      const std::size_t kept = block.lines.size() * block.columns;
      if (kept > most_cells) {
        refuse("the rows near line {} have far fewer cells than the table's {} columns", row.line,
               block.columns);
      }
      block.cells.resize(kept);
      open_quote_above = leaves_quote_open(row) ? row.line : 0;
    }
    block.rows = block.lines.size();
  }

 private:
  using Cells = std::span<const std::string_view>;
  enum class RowKind { data, empty, none };

  static bool all_empty(Cells cells) {
    return std::all_of(cells.begin(), cells.end(),
                       [](std::string_view cell) { return cell.empty(); });
  }

  /// Rows are numbered as in pandas, which passes over blank lines but not over bare commas.
  RowKind kind_of(const SplitRow& row, Cells cells, Quirks& quirks) const {
    if (row.line == sums_.first) return RowKind::empty;
    if (sums_.last != 0 && row.line > sums_.above_last) return RowKind::none;
    if (all_empty(cells)) {
      const bool blank = cells.size() <= 1 && trim(row.text).empty() && !layout_.is_sheet;
      return blank ? RowKind::none : RowKind::empty;
    }
    // An id such as #12 starts a row, not a comment.
    if (cells.front().starts_with('#') &&
        (cells.size() != layout_.names.size() || cells.front().starts_with("# ")) &&
        (layout_.full_row > 0 || all_empty(cells.subspan(1)))) {
      quirks.add(Quirks::comment, row.line);
      return RowKind::none;
    }
    if (!header_.stands_out(cells) && !layout_.has_totals) return RowKind::data;
    if (header_.is_repeat(row, cells)) {
      quirks.add(Quirks::repeated_header, row.line);
      return RowKind::none;
    }
    if (layout_.has_totals && is_subtotal(cells)) {
      quirks.add(Quirks::subtotal, row.line);
      return RowKind::empty;
    }
    return RowKind::data;
  }

  /// Whether each line of `text` would be a whole row if quotation marks were plain text.
  [[nodiscard]] bool could_be_rows(std::string_view text) const {
    SplitScratch scratch;
    RowSplitter lines(text, {layout_.dialect.delimiter, '\0', layout_.dialect.newline}, 1, scratch);
    std::vector<std::string_view> cells;
    while (!lines.done()) {
      cells.clear();
      if (lines.next(cells).cells != layout_.names.size() && !all_empty(cells)) return false;
    }
    return true;
  }

  [[nodiscard]] bool leaves_quote_open(const SplitRow& row) const {
    return row.stray_quote && simd().count_bytes(row.text, layout_.dialect.quote) % 2 == 1;
  }

  /// Refuses the row, or notes what is odd about it. `unended`: the file stops inside its line.
  /// `open_quote_above`: the line of the row before, if that leaves a quotation mark open.
  void judge_irregular(const SplitRow& row, RowNumber open_quote_above, Cells cells, bool unended,
                       Quirks& quirks) const {
    const std::size_t width = layout_.names.size();
    const bool is_short = cells.size() < layout_.full_row;
    if (row.spans_lines && !layout_.trust_quotes && could_be_rows(row.text)) {
      Doubt{
          fmt::format("a quotation mark on line {} joins lines that could each be a row", row.line),
          fmt::format("--quote none if they are rows, or --quote '{}' if they are one",
                      layout_.dialect.quote)}
          .refuse();
    }
    if (cells.size() > width && !all_empty(cells.subspan(width))) {
      refuse(
          "line {} has {} cells, but the table has {}; a cell that holds the delimiter needs "
          "quotes, or --delimiter, --quote or --skip-lines must say how to read the file",
          row.line, cells.size(), count_text(static_cast<RowNumber>(width), "column"));
    }
    if (unended && is_short) {
      refuse("it is cut off: it ends inside line {}, after {} of {} cells", row.line, cells.size(),
             layout_.full_row);
    }
    if (unended && leaves_quote_open(row)) {
      refuse("it is cut off inside a quoted cell on line {}, unless --quote none is right",
             row.line);
    }
    if (is_short && open_quote_above != 0) {
      refuse("the quoted cell on line {} is not closed, or not within the limit of {} MiB",
             open_quote_above, max_row_bytes >> 20);
    }
    if (is_short) quirks.add(Quirks::short_row, row.line);
    if (row.stray_quote) quirks.add(Quirks::stray_quote, row.line);
    if (row.spans_lines) quirks.add(Quirks::spans_lines, row.line);
  }

  std::vector<RowStart> cuts_;
  Bytes bytes_;
  Layout layout_;
  HeaderWatch header_;
  SumRows sums_;
};

}  // namespace

std::unique_ptr<Source> open_delimited(Text text, Layout layout, const Context& context) {
  return std::make_unique<DelimitedSource>(std::move(text), std::move(layout), context);
}

}  // namespace lpexplain::io
