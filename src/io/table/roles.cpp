#include "io/table/roles.hpp"

#include <algorithm>
#include <set>

#include "base/number_text.hpp"
#include "io/source/message.hpp"
#include "io/table/names.hpp"

namespace lpexplain::io {
namespace {

/// What a column is, when no option says otherwise.
enum class Nature : std::uint8_t { empty, text, id, counter, date, timestamp, measure };

std::string skip_reason(Nature nature) {
  constexpr std::array<const char*, 7> reasons = {
      "empty", "text", "id", "row counter", "date", "timestamp", "not in --features"};
  return reasons[static_cast<std::size_t>(nature)];
}

/// The count, Unix's or a spreadsheet's, in which all values are times from 1990 to 2100.
std::optional<Clock> find_clock(const Profile& profile, std::size_t column) {
  const Field field{column, Kind::number};
  for (const Clock clock :
       {Clock{field, 1}, {field, 1e-3}, {field, 1e-6}, {field, 1e-9}, {field, 86400, 25569}}) {
    const auto seconds = [&](double value) {
      return (value - clock.origin) * clock.seconds_per_unit;
    };
    if (seconds(profile.min()) > 6.3e8 && seconds(profile.max()) < 4.1e9) return clock;
  }
  return std::nullopt;
}

bool is_timestamp(const Profile& profile, std::size_t column, std::string_view name) {
  constexpr RowNumber fewest_to_rise = 20;  // By chance, next to never.
  const bool rises = profile.rising && profile.of(Kind::number).count >= fewest_to_rise;
  const std::optional<Clock> clock = find_clock(profile, column);
  const bool unix_time = clock && clock->origin == 0;
  // "time" may also be how long something took, and 40,000 is a common enough number.
  return (clock && names_date(name)) ||
         (names_time(name) ? unix_time || rises : unix_time && rises);
}

/// One stray word is a slip, and so are a few among many. More make a column of codes.
bool has_few_strays(const Profile& profile) {
  const RowNumber values = profile.of(profile.main_kind()).count;
  const RowNumber strays = profile.strays(profile.main_kind()).count;
  return strays <= 1 ? values > strays : 4 * strays <= values;
}

Nature nature_of_numbers(const TableReader& reader, std::size_t column) {
  constexpr RowNumber fewest_to_count = 5;
  const Profile& profile = reader.profile(column);
  const std::vector<SourceColumn>& columns = reader.info().columns;
  const std::string& name = columns[column].name;
  const RowNumber count = profile.of(Kind::number).count;
  const bool rises = profile.rising && count >= fewest_to_count;
  const bool unnamed_index = column == 0 && !columns.front().named && columns.size() > 1 &&
                             columns[1].named && reader.info().label_column.empty();

  if (profile.whole && (names_id(name) || unnamed_index)) return Nature::id;
  if (is_timestamp(profile, column, name)) return Nature::timestamp;
  const bool by_ones = profile.max() - profile.min() < static_cast<double>(reader.rows());
  const bool most_rows = 2 * count > reader.rows();
  return profile.whole && rises && most_rows && (by_ones || names_sequence(name)) ? Nature::counter
                                                                                  : Nature::measure;
}

Nature nature_of(const TableReader& reader, std::size_t column) {
  const Profile& profile = reader.profile(column);
  const SourceColumn& declared = reader.info().columns[column];
  const Kind kind = profile.main_kind();
  if (profile.of(kind).count + profile.strays(kind).count == 0) return Nature::empty;
  if (declared.declared_text || !has_few_strays(profile))
    return names_id(declared.name) ? Nature::id : Nature::text;
  if (kind == Kind::number) return nature_of_numbers(reader, column);
  return kind == Kind::date ? Nature::date : Nature::measure;
}

class RoleAssigner {
 public:
  RoleAssigner(const TableReader& reader, const ColumnOptions& options)
      : reader_(reader),
        names_(reader.info().names()),
        wanted_(find_all(options.features)),
        ignored_(find_all(options.ignore)) {
    if (!options.id.empty()) named_id_ = find_column(names_, options.id);
    for (std::size_t column = 0; column < names_.size(); ++column)
      natures_.push_back(nature_of(reader, column));
  }

  Roles assign(const std::map<std::size_t, std::string>& reserved) && {
    roles_.info.rows = reader_.rows();
    for (std::size_t column = 0; column < names_.size(); ++column) {
      const bool wanted = wanted_.contains(column);
      if (reserved.contains(column)) {
        if (wanted)
          refuse("--features names {}, which is the {} column", cite(names_[column]),
                 reserved.at(column));
        skip(column, reserved.at(column));
      } else if (ignored_.contains(column)) {
        if (wanted) refuse("both --features and --ignore name {}", cite(names_[column]));
        skip(column, "ignored");
      } else if (wanted ||
                 (wanted_.empty() && natures_[column] == Nature::measure && column != named_id_)) {
        add_feature(column);
      } else if (column == named_id_) {
        skip(column, "id");
      } else if (natures_[column] != Nature::empty || reader_.info().columns[column].named) {
        skip(column, skip_reason(natures_[column]));
        if (natures_[column] == Nature::text && wanted_.empty()) note_mostly_values(column);
      }
    }
    choose_id();
    choose_clocks();
    note_gaps();
    return std::move(roles_);
  }

 private:
  static constexpr std::size_t most_column_warnings = 8;

  [[nodiscard]] std::set<std::size_t> find_all(const std::vector<std::string>& names) const {
    std::set<std::size_t> columns;
    for (const std::string& name : names) columns.insert(find_column(names_, name));
    return columns;
  }

  /// The first column of this nature that is not ignored.
  template <class Predicate>
  [[nodiscard]] std::optional<std::size_t> first_where(Predicate holds) const {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (!ignored_.contains(column) && holds(column)) return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> first_of(Nature nature) const {
    return first_where([&](std::size_t column) { return natures_[column] == nature; });
  }

  void skip(std::size_t column, std::string reason) {
    roles_.info.skipped_columns.push_back({names_[column], std::move(reason)});
  }

  void note(Note::Level level, std::string text) {
    roles_.info.notes.push_back({level, std::move(text)});
  }

  /// Only so many columns get a warning to themselves.
  bool has_room_to_warn(std::size_t column) {
    if (++column_warnings_ <= most_column_warnings) return true;
    unwarned_.push_back(names_[column]);
    return false;
  }

  void add_feature(std::size_t column) {
    const Profile& profile = reader_.profile(column);
    const Field field{column, profile.main_kind()};
    if (profile.of(field.kind).count == 0 && profile.of(Kind::word).count > 0) {
      refuse("column {} holds no numbers, only text such as {}", cite(names_[column]),
             reader_.cite_cell(profile.of(Kind::word).first, column));
    }
    require_settled(reader_, field);
    roles_.features.push_back(field);
    roles_.info.features.push_back(names_[column]);

    const Tally strays = profile.strays(field.kind);
    if (strays.count == 0 || !has_room_to_warn(column)) return;
    note(Note::Level::warning,
         fmt::format("{} in column {} is no {}, and is treated as missing{}.",
                     reader_.cite_cell(strays.first, column), cite(names_[column]),
                     field.kind == Kind::number ? "number"
                     : field.kind == Kind::time ? "time"
                                                : "date",
                     strays.count == 1 ? ""
                                       : fmt::format(", like {} there",
                                                     count_text(strays.count - 1, "other cell"))));
  }

  /// A column that is skipped as text, though its owner may well think of it as numbers.
  void note_mostly_values(std::size_t column) {
    const Profile& profile = reader_.profile(column);
    const RowNumber numbers = profile.of(Kind::number).count;
    const Tally strays = profile.strays(Kind::number);
    if (reader_.info().columns[column].declared_text || 4 * numbers < strays.count ||
        !has_room_to_warn(column))
      return;
    note(Note::Level::warning,
         fmt::format("Column {} is skipped as text: beside {} it has {}, such as {}. --missing can "
                     "name a word, and --features takes the column as it is.",
                     cite(names_[column]), count_text(numbers, "number"),
                     count_text(strays.count, "other cell"),
                     reader_.cite_cell(strays.first, column)));
  }

  void choose_id() {
    // A rising id is one for each row. Another may be shared, as a machine's is.
    const auto rising_id = first_where([&](std::size_t column) {
      return natures_[column] == Nature::id && reader_.profile(column).rising;
    });
    for (const auto& id : {named_id_, rising_id, first_of(Nature::id), first_of(Nature::counter)}) {
      if (!id) continue;
      roles_.id = id;
      roles_.info.id_column = names_[*id];
      return;
    }
  }

  void choose_clocks() {
    if (const auto date = first_of(Nature::date)) {
      if (const Tally open = reader_.spelling(*date).open_dates; open.count > 0) {
        note(Note::Level::info, fmt::format("Rows get no date: {} could have its day or its month "
                                            "first. --date-order dmy or mdy settles it.",
                                            reader_.cite_cell(open.first, *date)));
        return;
      }
      roles_.clocks.push_back({{*date, Kind::date}, 86400});
      const auto time = first_where([&](std::size_t column) {
        const Profile& profile = reader_.profile(column);
        return natures_[column] == Nature::measure && profile.main_kind() == Kind::time &&
               profile.max() <= 24;
      });
      if (time && reader_.profile(*date).whole)
        roles_.clocks.push_back({{*time, Kind::time}, 3600});
    } else if (const auto stamp = first_of(Nature::timestamp)) {
      if (const auto clock = find_clock(reader_.profile(*stamp), *stamp))
        roles_.clocks.push_back(*clock);
    }
    if (!roles_.clocks.empty())
      roles_.info.time_column = names_[roles_.clocks.front().field.column];
  }

  void note_gaps() {
    if (!unwarned_.empty())
      note(Note::Level::warning,
           fmt::format("Words also stand among the numbers of {}.", listed(unwarned_)));
    Tally infinities;
    std::vector<std::string> names;
    std::size_t first_column = 0;
    for (const Field& field : roles_.features) {
      const Tally& found = reader_.profile(field.column).of(Kind::infinite);
      if (found.count == 0) continue;
      infinities.add(found);
      if (infinities.first == found.first) first_column = field.column;
      names.push_back(names_[field.column]);
    }
    if (infinities.count == 0) return;
    note(Note::Level::warning, fmt::format("Infinity is treated as missing in {} of {}, first {}.",
                                           count_text(infinities.count, "cell"), listed(names),
                                           reader_.cite_cell(infinities.first, first_column)));
  }

  const TableReader& reader_;
  std::vector<std::string> names_;
  std::set<std::size_t> wanted_;
  std::set<std::size_t> ignored_;
  std::optional<std::size_t> named_id_;
  std::vector<Nature> natures_;

  Roles roles_;
  std::size_t column_warnings_ = 0;
  std::vector<std::string> unwarned_;
};

}  // namespace

Roles assign_roles(const TableReader& reader, const ColumnOptions& options,
                   const std::map<std::size_t, std::string>& reserved) {
  return RoleAssigner(reader, options).assign(reserved);
}

void require_settled(const TableReader& reader, Field field) {
  const ColumnSpelling& spelling = reader.spelling(field.column);
  if (field.kind == Kind::number && spelling.open_numbers.count > 0) {
    refuse(
        "{} in column {} could have a decimal mark or a thousands mark; give --decimal point or "
        "--decimal comma",
        reader.cite_cell(spelling.open_numbers.first, field.column),
        cite(reader.name(field.column)));
  }
  if (field.kind == Kind::date && spelling.open_dates.count > 0) {
    refuse("{} in column {} could have its day or its month first; give --date-order dmy or mdy",
           reader.cite_cell(spelling.open_dates.first, field.column),
           cite(reader.name(field.column)));
  }
}

}  // namespace lpexplain::io
