#include "io/table/roles.hpp"

#include <algorithm>
#include <atomic>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/abbreviations.hpp"
#include "data/booleans.hpp"
#include "data/column_names.hpp"
#include "data/column_wishes.hpp"
#include "data/doubt.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

class RoleAssigner {
 public:
  RoleAssigner(const TableReader& reader, const ColumnOptions& options, const Context& context)
      : reader_(reader),
        options_(options),
        context_(context),
        names_(reader.info().names()),
        types_(reader.types()),
        wishes_(read_wishes(names_, options)) {
    if (!options.describe.empty()) described_ = find_column(names_, options.describe);
    if (!options.series.empty()) {
      series_ = find_column(names_, options.series);
      wishes_[*series_].state(names_[*series_], ColumnType::category);
    }
    if (options.time == "row" && !look_up_column(names_, options.time)) {
      roles_.info.time_kind = TimeKind::row;
    } else if (!options.time.empty()) {
      time_ = find_column(names_, options.time);
    }
    if (time_ && time_ == series_) refuse("--time and --series name the same column");
  }

  Roles assign(const std::map<std::size_t, std::string>& reserved) && {
    roles_.info.rows = reader_.rows();
    roles_.info.empty_rows = reader_.empty_rows();
    for (std::size_t column = 0; column < names_.size(); ++column) {
      const ColumnWish& wish = wishes_[column];
      if (!reserved.contains(column)) {
        assign(column);
      } else if (column == series_) {
        refuse("--series names {}, which is the {} column", cite(names_[column]),
               reserved.at(column));
      } else if (wish.asked_for) {
        refuse("--{} names {}, which is the {} column",
               wish.type ? column_type_name(*wish.type) : "features", cite(names_[column]),
               reserved.at(column));
      } else {
        skip(column, reserved.at(column));
      }
    }
    choose_id();
    choose_clocks();
    if (series_) {
      roles_.series = category_field(*series_);
      roles_.info.series_column = names_[*series_];
    }
    if (described_) {
      roles_.fields.categories.push_back(category_field(*described_));
      roles_.info.described_column = names_[*described_];
    }
    note_gaps();
    return std::move(roles_);
  }

 private:
  static constexpr std::size_t most_column_warnings = 8;
  static constexpr Epoch days_since_1970{86400};

  void assign(std::size_t column) {
    ColumnWish wish = wishes_[column];
    if (column == time_ && !wish.asked_for && types_[column].type != ColumnType::time) {
      skip(column, "time");
      return;
    }
    const bool admitted = wish.admits(options_);
    // To count by free text, an id or a date is not to ask for it with every row, or in a model.
    const ColumnType guessed = types_[column].type;
    const bool is_carried = guessed == ColumnType::number || guessed == ColumnType::category;
    if (column == described_ && (is_carried || wish.asked_for))
      wish.state(names_[column], ColumnType::category);
    const std::optional<ColumnType> type = wish.type_in_use(types_[column]);
    if (!admitted || !type) {
      leave_out(column);
      return;
    }
    if (*type == ColumnType::category) {
      roles_.fields.categories.push_back(category_field(column));
      roles_.info.categories.push_back(names_[column]);
      note_na_among_abbreviations(column);
    } else if (*type == ColumnType::number || wish.asked_for) {
      add_feature(column);
    } else {
      leave_out(column);
    }
    if (*type != ColumnType::number && !wish.asked_for) note_mostly_values(column);
  }

  void leave_out(std::size_t column) {
    const TypedColumn& typed = types_[column];
    if (is_set_aside(column)) set_aside(column);
    if (wishes_[column].ignored) {
      skip(column, "ignored");
    } else if (wishes_[column].is_id) {
      skip(column, "id");
    } else if (typed.skip_reason.empty()) {
      skip(column, typed.type == ColumnType::text ? "text" : "not in --features");
    } else if (typed.skip_reason != skip_reason::empty || reader_.info().columns[column].named) {
      skip(column, typed.skip_reason);
    }
  }

  /// Whether a column that is left out might yet hold a cause, which no option has ruled out.
  [[nodiscard]] bool is_set_aside(std::size_t column) const {
    const TypedColumn& typed = types_[column];
    if (wishes_[column].ignored || !options_.features.empty()) return false;
    if (typed.skip_reason.empty() || typed.skip_reason == skip_reason::empty) return false;
    if (typed.type == ColumnType::time) return reader_.spelling(column).open_dates.count == 0;
    // A shuffled index tells only where the rows once were.
    const bool is_index = names_saved_index(typed.name) || !reader_.info().columns[column].named ||
                          (names_bare_index(typed.name) && !reader_.profile(column).rising);
    return !is_index && may_be_shown(column);
  }

  /// Words that merely all differ may be e-mail addresses, which nobody asked to see in a report.
  [[nodiscard]] bool may_be_shown(std::size_t column) const {
    return names_id(names_[column]) || types_[column].type_if_named == ColumnType::number;
  }

  void set_aside(std::size_t column) {
    const Profile& profile = reader_.profile(column);
    SetAsideColumn& aside = roles_.set_aside.emplace_back(SetAsideColumn{types_[column]});
    aside.rising = !aside.has_words() && profile.rising;
    if (aside.typed.skip_reason == skip_reason::date) aside.epoch = days_since_1970;
    if (aside.typed.skip_reason == skip_reason::timestamp) aside.epoch = find_epoch(profile);
    roles_.set_aside_fields.push_back(
        {column, aside.has_words() ? CellForm::word : profile.main_form()});
  }

  [[nodiscard]] CategoryField category_field(std::size_t column) const {
    using ByValue = CategoryField::ByValue;
    // Of versions, and of categories that a file declares, 3.1 and 3.10 may well be two.
    if (reader_.info().columns[column].declared.words || names_version(names_[column]))
      return {column, ByValue::whole_numbers};
    const bool numeric = types_[column].type_if_named == ColumnType::number &&
                         reader_.spelling(column).open_numbers.count == 0;
    return {column, numeric ? ByValue::numbers : ByValue::none};
  }

  /// The first such column that is not ignored.
  template <class Test>
  [[nodiscard]] std::optional<std::size_t> first_where(Test holds) const {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (!wishes_[column].ignored && holds(column)) return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> first_of(std::string_view reason) const {
    return first_where([&](std::size_t column) { return types_[column].skip_reason == reason; });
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
    const Field field{column, profile.main_form()};
    if (profile.of(field.form).count == 0 && profile.of(CellForm::word).count > 0) {
      add_booleans(column);
      return;
    }
    reader_.require_settled(field);
    if (field.form == CellForm::date)
      roles_.info.date_features.push_back(roles_.info.features.size());
    roles_.fields.numbers.push_back(field);
    roles_.info.features.push_back(names_[column]);

    if (field.form == CellForm::time && reader_.spelling(column).spelling.minutes) {
      note(Note::Level::info,
           fmt::format("Column {} is in minutes: 47:10 is minutes and seconds there. "
                       "--short-times hours overrules that.",
                       cite(names_[column])));
    }
    const Tally strays = profile.strays(field.form);
    if (strays.count == 0 || !has_room_to_warn(column)) return;
    note(Note::Level::warning,
         fmt::format("{} in column {} is no {}, and is treated as missing{}.",
                     reader_.cite_cell(strays.first, column), cite(names_[column]),
                     field.form == CellForm::number ? "number"
                     : field.form == CellForm::time ? "time"
                                                    : "date",
                     strays.count == 1 ? ""
                                       : fmt::format(", like {} there",
                                                     count_text(strays.count - 1, "other cell"))));
  }

  /// A column of words that is asked for as numbers.
  void add_booleans(std::size_t column) {
    const auto require_booleans = [&](const Batch& batch) {
      const CategoryCells& cells = batch.categories.front();
      if (std::ranges::all_of(cells.values,
                              [](const auto& word) { return boolean_number(word).has_value(); }))
        return;
      std::size_t row = 0;
      while (cells.text(row).empty() || boolean_number(cells.text(row))) ++row;
      refuse("column {} holds no numbers, only text such as {}", cite(names_[column]),
             reader_.cite_cell(batch.first_row + static_cast<RowNumber>(row), column));
    };
    reader_.scan(context_, {.categories = {{column}}}, require_booleans);
    roles_.fields.numbers.push_back({column, CellForm::word});
    roles_.info.features.push_back(names_[column]);
  }

  /// A column of words, though its owner may well think of it as numbers.
  void note_mostly_values(std::size_t column) {
    const Profile& profile = reader_.profile(column);
    const CellForm form = profile.main_form();
    if (types_[column].type_if_named != ColumnType::number || form == CellForm::date ||
        !has_room_to_warn(column))
      return;
    const Tally strays = profile.strays(form);
    note(Note::Level::warning,
         fmt::format("Column {} is {}: beside {} it has {}, such as {}. --missing can name a word, "
                     "and --number takes the column as numbers.",
                     cite(names_[column]),
                     types_[column].type == ColumnType::text ? "skipped as text" : "a category",
                     count_text(profile.of(form).count, form == CellForm::time ? "time" : "number"),
                     count_text(strays.count, "other cell"),
                     reader_.cite_cell(strays.first, column)));
  }

  /// Beside EU and APAC, NA may be North America. The first rows tell.
  void note_na_among_abbreviations(std::size_t column) {
    const Profile& profile = reader_.profile(column);
    if (!contains(profile.habits.blanks, "NA") || contains(reader_.options().missing, "NA")) return;
    std::vector<RowNumber> rows =
        count_to<RowNumber>(std::min<RowNumber>(few_rows, reader_.rows()));
    if (const RowNumber first = profile.of(CellForm::word).first; first > rows.back())
      rows.push_back(first);
    std::atomic<bool> abbreviated = profile.of(CellForm::word).count > 0;
    reader_.visit_rows(context_, rows, [&](std::size_t, const Block& block, std::size_t row) {
      std::string room;
      const std::string_view cell = trim_blanks(BlockView(block).text(row, column, room));
      if (!cell.empty() && !is_abbreviation(cell)) abbreviated = false;
    });
    if (!abbreviated || !has_room_to_warn(column)) return;
    const Doubt doubt{
        fmt::format("NA stands among other abbreviations in column {}", cite(names_[column])),
        "--no-default-missing"};
    roles_.info.notes.push_back(doubt.warn("It is treated as missing"));
  }

  void choose_id() {
    const auto is = [&](std::size_t column, std::string_view reason) {
      return types_[column].skip_reason == reason &&
             std::ranges::count(roles_.fields.categories, column, &CategoryField::column) == 0;
    };
    const auto is_id = [&](std::size_t column) {
      return is(column, skip_reason::id) && may_be_shown(column);
    };
    // A rising id is one for each row. Another may be shared, as a machine's is.
    const auto rises = [&](std::size_t column) {
      return is_id(column) && reader_.profile(column).rising;
    };
    const auto counts = [&](std::size_t column) { return is(column, skip_reason::row_counter); };
    std::optional<std::size_t> named;
    if (!options_.id.empty()) named = find_column(names_, options_.id);
    for (const auto& id : {named, first_where(rises), first_where(is_id), first_where(counts)}) {
      if (!id) continue;
      roles_.id = id;
      roles_.info.id_column = names_[*id];
      return;
    }
  }

  void choose_clocks() {
    TableInfo& info = roles_.info;
    if (info.time_kind == TimeKind::row) {
      info.times_rise = true;
      return;
    }
    if (time_) {
      add_named_clock(*time_);
    } else if (const auto date = first_of(skip_reason::date)) {
      if (const Tally open = reader_.spelling(*date).open_dates; open.count > 0) {
        note(Note::Level::info, fmt::format("Rows get no date: {} could have its day or its month "
                                            "first. --date-order dmy or mdy settles it.",
                                            reader_.cite_cell(open.first, *date)));
        return;
      }
      add_date(*date);
    } else if (const auto stamp = first_of(skip_reason::timestamp)) {
      if (const auto epoch = find_epoch(reader_.profile(*stamp)))
        roles_.clocks.push_back({{*stamp}, *epoch});
    }
    if (roles_.clocks.empty()) return;
    const Field first = roles_.clocks.front().field;
    const Profile& profile = reader_.profile(first.column);
    info.time_column = names_[first.column];
    info.times_rise =
        roles_.clocks.size() == 1 && profile.rising && profile.of(first.form).count == info.rows;
  }

  /// With a time of day, if the dates have none and another column does.
  void add_date(std::size_t date) {
    roles_.clocks.push_back({{date, CellForm::date}, days_since_1970});
    const auto time = first_where([&](std::size_t column) {
      const Profile& profile = reader_.profile(column);
      return types_[column].type == ColumnType::number && profile.main_form() == CellForm::time &&
             profile.min() >= 0 && profile.max() <= 24 &&
             !reader_.spelling(column).spelling.minutes;
    });
    if (time && reader_.profile(date).whole)
      roles_.clocks.push_back({{*time, CellForm::time}, {3600}});
  }

  void add_named_clock(std::size_t column) {
    const Profile& profile = reader_.profile(column);
    const Field field{column, profile.main_form()};
    if (const Tally strays = profile.strays(field.form);
        strays.count >= profile.of(field.form).count) {
      refuse(
          "--time names {}, which holds no dates or numbers{}", cite(names_[column]),
          strays.count == 0 ? "" : ", but text such as " + reader_.cite_cell(strays.first, column));
    }
    reader_.require_settled(field);
    if (field.form == CellForm::date) {
      add_date(column);
      return;
    }
    // A step of 40,000 is no spreadsheet's day, unless the column's name says so.
    std::optional<Epoch> epoch = find_epoch(profile);
    if (epoch && epoch->origin != 0 && types_[column].type != ColumnType::time) epoch.reset();
    if (!epoch) roles_.info.time_kind = TimeKind::number;
    roles_.clocks.push_back({field, epoch.value_or(Epoch{})});
  }

  void note_gaps() {
    if (!unwarned_.empty())
      note(Note::Level::warning,
           fmt::format("Words also stand among the numbers of {}.", listed(unwarned_)));
    Tally infinities;
    std::vector<std::string> names;
    std::size_t first_column = 0;
    for (const Field& field : roles_.fields.numbers) {
      const Tally& found = reader_.profile(field.column).of(CellForm::infinite);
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
  const ColumnOptions& options_;
  const Context& context_;
  std::vector<std::string> names_;
  std::vector<TypedColumn> types_;
  std::vector<ColumnWish> wishes_;
  std::optional<std::size_t> described_;
  std::optional<std::size_t> time_;
  std::optional<std::size_t> series_;

  Roles roles_;
  std::size_t column_warnings_ = 0;
  std::vector<std::string> unwarned_;
};

}  // namespace

Roles assign_roles(const TableReader& reader, const ColumnOptions& options,
                   const std::map<std::size_t, std::string>& reserved, const Context& context) {
  return RoleAssigner(reader, options, context).assign(reserved);
}

}  // namespace lpexplain::io
