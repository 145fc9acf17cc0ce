#include "io/table/spelling.hpp"

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "data/column_names.hpp"
#include "io/cells/units.hpp"
#include "io/table/block_parser.hpp"

namespace lpexplain::io {
namespace {

/// The clue that has the column's vote, or else the one that is alone in the file.
Clue weigh_clues(const Profile& column, const Profile& file, Clue a, Clue b) {
  if (column.of(a).count != column.of(b).count)
    return column.of(a).count > column.of(b).count ? a : b;
  if ((file.of(a).count > 0) == (file.of(b).count > 0)) return Clue::none;
  return file.of(a).count > 0 ? a : b;
}

void settle_decimal(const Profile& column, const Profile& file, char delimiter,
                    ColumnSpelling& settled) {
  const Clue mark = weigh_clues(column, file, Clue::point, Clue::comma);
  // Semicolons separate cells where the comma is the decimal mark.
  const bool comma = mark == Clue::none ? delimiter == ';' : mark == Clue::comma;
  settled.spelling.decimal = comma ? ',' : '.';
  settled.shows_decimal = column.of(Clue::point).count != column.of(Clue::comma).count;
  if (mark != Clue::none) return;
  settled.open_numbers = column.of(comma ? Clue::point_or_group : Clue::comma_or_group);
  // Three places, always, beside numbers that have none: 499 and 16.087.
  const Tally& marked = column.of(comma ? Clue::comma_or_group : Clue::point_or_group);
  const RowNumber numbers = column.of(CellForm::number).count;
  const bool file_is_silent = file.of(Clue::point).count + file.of(Clue::comma).count == 0;
  const bool zeros_only = column.min() == 0 && column.low.count + marked.count >= numbers;
  // Who parts thousands with points seldom parts cells with commas, so one cell is too little.
  const RowNumber fewest = delimiter == ',' ? 2 : 1;
  const bool tops_are_whole =
      !column.whole && column.max() >= 100 && is_whole(column.max()) && is_whole(column.high.next);
  const bool many_unmarked = (10 * marked.count <= 9 * numbers && !zeros_only) || tops_are_whole;
  if (file_is_silent && marked.count >= fewest && many_unmarked && column.min() > -1000 &&
      column.max() < 1000)
    settled.open_numbers.add(marked);
}

void settle_times(const Profile& column, std::optional<ShortTimes> given, ColumnSpelling& settled) {
  const auto has = [&](Clue clue) { return column.of(clue).count > 0; };
  Tally shorter = column.of(Clue::short_time);
  shorter.add(column.of(Clue::over_a_day));
  const bool mixed = shorter.count > 0 && (has(Clue::early_time) || has(Clue::late_time));
  // A clock may drop its seconds, and a stopwatch its hours.
  const bool clock = has(Clue::late_time), stopwatch = has(Clue::over_a_day);
  settled.spelling.minutes = mixed && (given ? given == ShortTimes::minutes : stopwatch && !clock);
  if (mixed && !given && clock == stopwatch) settled.open_times = shorter;
  // PostgreSQL writes the days as pandas does, but only where there are any.
  settled.spelling.days_in_hours =
      has(Clue::pandas_days) && (has(Clue::early_time) || has(Clue::late_time));
}

void settle_order(const Profile& column, const Profile& file, ColumnSpelling& settled) {
  const Clue order = weigh_clues(column, file, Clue::day_first, Clue::month_first);
  const bool mixed = column.of(Clue::day_first).count > 0 && column.of(Clue::month_first).count > 0;
  settled.spelling.order =
      order == Clue::month_first ? DateOrder::month_first : DateOrder::day_first;
  if (order == Clue::none || mixed) settled.open_dates = column.of(Clue::either_order);
}

/// The unit that most of a column's first cells share, if there is one.
std::string find_unit(const Block& block, std::size_t column) {
  const std::size_t rows = std::min(block.rows, few_rows);
  std::map<std::string_view, std::size_t> counts;
  for (std::size_t row = 0; row < rows && block.is_text(); ++row) {
    const std::string_view unit = unit_of(block.cells[row * block.columns + column]);
    if (!unit.empty() && 2 * ++counts[unit] > rows) return std::string(unit);
  }
  return {};
}

}  // namespace

std::vector<ColumnSpelling> settle_spellings(const SourceInfo& source,
                                             std::span<const Profile> profiles,
                                             std::span<const Spelling> used,
                                             const FormatOptions& options) {
  Profile file;
  for (const Profile& profile : profiles) {
    // Free text has its odd "1,5", which shows nothing.
    const CellForm form = profile.main_form();
    if (profile.of(form).count > profile.strays(form).count) file.add(profile, 0);
  }
  std::vector<ColumnSpelling> columns(profiles.size());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    Spelling& spelling = columns[k].spelling = used[k];
    const Declaration& declared = source.columns[k].declared;
    if (declared.exact || options.decimal) {
      spelling.decimal = declared.exact ? '.' : *options.decimal;
      columns[k].shows_decimal = true;
    } else {
      settle_decimal(profiles[k], file, source.delimiter, columns[k]);
    }
    if (options.date_order) {
      spelling.order = *options.date_order;
    } else {
      settle_order(profiles[k], file, columns[k]);
    }
    settle_times(profiles[k], options.short_times, columns[k]);
    // About a fifth of all dotted times could be dates.
    spelling.dotted_times =
        4 * profiles[k].of(Clue::dotted_time).count > profiles[k].of(CellForm::date).count;
  }
  return columns;
}

FirstRows read_first_rows(const Source& source, const FormatOptions& options,
                          std::size_t most_rows) {
  Block block;
  if (source.info.blocks > 0) source.read(0, block);
  const std::size_t rows = std::min(block.rows, most_rows);
  std::vector<double> values(rows * block.columns);
  std::vector<Profile> profiles;
  BlockParser parser(options, source.info.columns.size());
  for (std::size_t column = 0; column < parser.spellings.size(); ++column) {
    const SourceColumn& known = source.info.columns[column];
    Spelling& spelling = parser.spellings[column];
    spelling.compact_dates = names_date(known.name);
    spelling.unit = find_unit(block, column);
    spelling.literal = known.declared.exact && known.declared.words;
    for (const MissingCode& code : options.known_codes) {
      if (!options.keep_codes && !contains(code.real_in, known.name))
        spelling.codes.push_back(code.value);
    }
    parser.samples_words[column] = needs_more_words(known.name, known.declared, {});
  }
  parser.profile(block, rows, values.data(), profiles);
  return {settle_spellings(source.info, profiles, parser.spellings, options), std::move(profiles)};
}

bool reads_differently(const Profile& profile, const Spelling& a, const Spelling& b) {
  return (a.decimal != b.decimal && profile.of(CellForm::number).count > 0) ||
         (a.order != b.order && profile.of(Clue::either_order).count > 0) ||
         a.dotted_times != b.dotted_times || a.minutes != b.minutes ||
         a.days_in_hours != b.days_in_hours;
}

}  // namespace lpexplain::io
