// The steps by which a printed filter gets the numbers, times and dates that the reader got.

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <set>

#include "base/lists.hpp"
#include "data/rule_text.hpp"
#include "io/filters/expression.hpp"

namespace lpexplain::io {
namespace {

std::string regex_for(std::string_view text) {
  constexpr std::string_view special = R"(\.^$*+?()[]{}|)";
  std::string pattern;
  for (const char c : text)
    pattern += special.find(c) == special.npos ? std::string{c} : std::string{'\\', c};
  return pattern;
}

/// What a character of a number stands for in a plain one.
std::string plain_form(std::string_view mark, char decimal) {
  if (mark.starts_with("\xEF\xBC")) {  // A full-width form.
    const std::string narrow{static_cast<char>(mark.back() - 0x60)};
    return narrow.find_first_of("0123456789.+-eE") == 0 ? narrow : plain_form(narrow, decimal);
  }
  if (mark == "(" || mark == "\u2212" || mark == "\u2013") return "-";
  if (mark == "D" || mark == "d") return "e";
  return mark == "," && decimal == ',' ? "." : "";
}

/// Such as "+09:00", of a timestamp that ends with Z, +09, +0900 or that. Else empty.
std::string offset_of(std::string_view stamp) {
  const std::size_t time = stamp.find(':');
  if (time == std::string_view::npos) return {};
  if (stamp.ends_with('Z') || stamp.ends_with("UTC")) return "+00:00";
  const std::size_t sign = stamp.find_first_of("+-", time);
  if (sign == std::string_view::npos) return {};
  std::string offset(stamp.substr(sign));
  std::erase(offset, ':');
  if (offset.size() == 3) offset += "00";
  return offset.size() == 5 ? offset.insert(3, 1, ':') : "";
}

class ValueReading {
 public:
  ValueReading(Expression& cells, const TableReader& reader, std::size_t column)
      : cells_(cells),
        reader_(reader),
        column_(column),
        source_(reader.info().columns[column]),
        profile_(reader.profile(column)),
        habits_(profile_.habits),
        spelling_(reader.spelling(column).spelling),
        decimal_(has(Clue::comma) ? ',' : spelling_.decimal) {}

  void read_numbers(bool keeps_codes) {
    using enum ColumnOrigin::Numbers;
    constexpr double root_of_int32 = 46'340;
    const auto stored = source_.origin.numbers;
    const bool is_large = std::max(-profile_.min(), profile_.max()) > root_of_int32;
    if (stored == durations) {
      cells_.then("{}.dt.total_seconds()", "EXTRACT(EPOCH FROM {})");
      is_float_ = true;
    } else if (has(Clue::pandas_days)) {
      as_text();
      parse_durations();
    } else if (!source_.stored || holds_text(*source_.stored)) {
      parse_numbers();
    } else if (stored == other) {
      make_float();
    } else if (stored == narrow || (stored == int32 && is_large)) {
      cells_.then("{}{}", "CAST({} AS DOUBLE)", widen_integers);
    }
    clear_non_values(keeps_codes);
  }

  void read_times() {
    as_text();
    if (contains(habits_.marks, "m") || contains(habits_.marks, "M")) {
      cells_.then(
          R"(pd.to_datetime({}, format="mixed", errors="coerce").dt.strftime("%X"))",
          "CAST(CAST(TRY_STRPTIME({}, ['%I:%M %p', '%I:%M:%S %p', '%I:%M%p']) AS TIME) AS TEXT)");
    }
    if (has(Clue::dotted_time) || spelling_.dotted_times) replace(".", ":");
    if (contains(habits_.marks, ",") && !has(Clue::python_days)) replace(",", ".");
    if (has(Clue::short_time) || has(Clue::over_a_day)) {
      // With units, the first part may pass 59 and the second have a fraction. SQL signs each.
      const auto [large, small] =
          spelling_.minutes ? std::pair{"minutes", "seconds"} : std::pair{"hours", "minutes"};
      rewrite(R"(^(-?)(\d+):([\d.]+)$)", fmt::format(R"(\1\2 {} \3 {})", large, small),
              fmt::format(R"(\1\2 {} \1\3 {})", large, small));
    }
    parse_durations();
    cells_.then("({} / {})", "({} / {})", spelling_.minutes ? 60 : 3600);
  }

  void read_dates() {
    to_wall_clock_in_sql();
    as_text();
    const bool day_first = spelling_.order == DateOrder::day_first;
    if (has(Clue::day_first) || has(Clue::month_first) || has(Clue::either_order))
      rewrite(R"(^(\d\d?)\D(\d\d?)\D(\d{4}))", day_first ? R"(\3-\2-\1)" : R"(\3-\1-\2)");
    if (spelling_.compact_dates) rewrite(R"(^(\d{4})(\d\d)(\d\d)(\.0)?$)", R"(\1-\2-\3)");
    rewrite(R"((:\d\d[.\d]*) ?(Z|[-+]\d\d:?\d*)$)", R"(\1)");  // It is the wall clock.
    cells_.then(R"(((pd.to_datetime({}, format="mixed", errors="coerce") - pd.Timestamp(0)))"
                ".dt.total_seconds() / 86400)",
                "(EXTRACT(EPOCH FROM TRY_CAST({} AS TIMESTAMP)) / 86400)");
  }

  void read_booleans() {
    as_text();
    cells_.then(R"({}.str.lower().map({{"true": 1, "yes": 1, "false": 0, "no": 0}}))",
                "CASE WHEN LOWER({0}) IN ('true', 'yes') THEN 1 "
                "WHEN LOWER({0}) IN ('false', 'no') THEN 0 END");
  }

 private:
  [[nodiscard]] bool has(Clue clue) const { return profile_.of(clue).count > 0; }
  [[nodiscard]] bool is_padded() const {
    return !habits_.padding.empty() || (!source_.stored && reader_.quirks().padded);
  }

  void as_text() {
    cells_.then(R"({}.astype("string"))", "CAST({} AS TEXT)");
    if (is_padded()) cells_.then("{}.str.strip()", "TRIM({})");
  }

  /// From text to seconds.
  void parse_durations() {
    if (has(Clue::pandas_days) || has(Clue::python_days))
      cells_.sql = fmt::format("REGEXP_REPLACE({}, ', | [+]', ' ')", cells_.sql);
    cells_.then(R"(pd.to_timedelta({}, errors="coerce").dt.total_seconds())",
                "EXTRACT(EPOCH FROM TRY_CAST({} AS INTERVAL))");
  }

  /// The offset that every date of a file's column ends with, if there is one.
  [[nodiscard]] std::string common_offset() const {
    std::set<std::string> offsets;
    std::mutex adding;
    const auto add = [&](std::size_t, const Block& block, std::size_t row) {
      std::string room;
      const BlockView view = block;
      if (std::isnan(reader_.parser().value(view, row, {column_, CellForm::date}))) return;
      std::string offset = offset_of(trim_blanks(view.text(row, column_, room)));
      const std::lock_guard lock(adding);
      offsets.insert(std::move(offset));
    };
    reader_.visit_rows({}, std::array{profile_.of(CellForm::date).first}, add);
    if (offsets.empty() || offsets.contains("")) return {};
    reader_.visit_rows({}, count_to<RowNumber>(reader_.rows()), add);
    return offsets.size() == 1 ? *offsets.begin() : "";
  }

  /// A database holds a zoned time as an instant, and would show it in its session's zone.
  void to_wall_clock_in_sql() {
    const std::string zone = source_.stored ? source_.origin.zone : common_offset();
    if (zone.empty()) return;
    const std::string instant = fmt::format("TRY_CAST({} AS TIMESTAMPTZ)", cells_.sql);
    const bool is_offset = zone.starts_with('+') || zone.starts_with('-');
    cells_.sql = is_offset ? fmt::format("({} AT TIME ZONE 'UTC') {} INTERVAL {}", instant,
                                         zone.front(), sql_string(zone.substr(1) + ":00"))
                           : fmt::format("{} AT TIME ZONE {}", instant, sql_string(zone));
  }

  void make_float() {
    if (!std::exchange(is_float_, true)) cells_.then("{}.astype(float)", "CAST({} AS DOUBLE)");
  }

  /// In pandas this leaves numbers as they are, for those who told read_csv the decimal mark.
  void replace(const std::string& old, const std::string& with) {
    if (!std::exchange(is_replaced_, true) && !cells_.sql.starts_with("CAST("))
      cells_.sql = fmt::format("CAST({} AS TEXT)", cells_.sql);
    cells_.then("{}.replace({}, {}, regex=True)", "REPLACE({0}, {3}, {4})",
                python_string(regex_for(old)), python_string(with), sql_string(old),
                sql_string(with));
  }

  void rewrite(std::string_view pattern, std::string_view with, std::string_view with_in_sql = {}) {
    cells_.then(R"({}.replace(r"{}", r"{}", regex=True))", "REGEXP_REPLACE({0}, '{1}', '{3}')",
                pattern, with, with_in_sql.empty() ? with : with_in_sql);
  }

  /// The number that a missing cell is written as, if any.
  [[nodiscard]] std::optional<double> code_in(std::string_view blank) const {
    const bool is_text = !source_.stored || holds_text(*source_.stored);
    const Cell cell = CellReader({}).read(blank, is_text ? spelling_ : Spelling());
    return cell.form == CellForm::number ? std::optional(cell.value) : std::nullopt;
  }

  /// Whether some cells are text that no conversion takes for a number.
  [[nodiscard]] bool has_other_text() const {
    const auto stays_text = [&](const std::string& blank) {
      return !code_in(blank) && (source_.stored || !pandas_misses(blank));
    };
    const bool has_gaps = profile_.of(CellForm::missing).count > 0;
    return profile_.strays(CellForm::number).count > 0 ||
           std::ranges::any_of(habits_.blanks, stays_text) ||
           (has_gaps && (source_.stored || is_padded()));
  }

  void parse_numbers() {
    std::vector<std::string> marks = habits_.marks;
    const bool all_percent = habits_.percents == profile_.of(CellForm::number).count;
    if (!spelling_.unit.empty()) replace(spelling_.unit, "");
    // Points between groups must go before the decimal comma becomes one.
    if (std::erase(marks, ".") > 0 && decimal_ == ',') replace(".", "");
    // A file's plain numbers are read without a look at their marks.
    if (decimal_ == ',' && !contains(marks, ",") && (!profile_.whole || has(Clue::comma)))
      marks.emplace_back(",");
    for (const std::string& mark : marks) {
      if (mark == CellHabits::trailing_minus) continue;
      replace(mark, mark == "%" && !all_percent ? "e-2" : plain_form(mark, decimal_));
    }
    if (contains(marks, CellHabits::trailing_minus)) rewrite("^(.+)-$", R"(-\1)");

    if (has_other_text()) {
      cells_.then(R"(pd.to_numeric({}, errors="coerce"))", "TRY_CAST({} AS DOUBLE)");
      // "NaN" casts to a number that SQL takes for the greatest.
      has_nan_ = std::ranges::any_of(habits_.blanks, [](const std::string& blank) {
        return same_letters(blank, "nan") || same_letters(blank, "-nan");
      });
    } else if (is_replaced_ || source_.stored || !marks.empty()) {
      make_float();
    }
    if (all_percent && habits_.percents > 0) cells_.then("({} / 100)", "({} / 100)");
  }

  void clear_non_values(bool keeps_codes) {
    std::set<double> codes;
    for (const std::string& blank : habits_.blanks) {
      const std::optional<double> code = code_in(blank);
      if (code && (!keeps_codes || reader_.parser().cell_reader().is_code(*code)))
        codes.insert(*code);
    }
    if (!codes.empty()) {
      cells_.pandas += fmt::format(".mask(lambda x: x.isin([{}]))", fmt::join(codes, ", "));
      for (const double code : codes) cells_.sql = fmt::format("NULLIF({}, {})", cells_.sql, code);
    }
    if (has_nan_ || profile_.of(CellForm::infinite).count > 0)
      cells_.then("{}.where(lambda x: x.abs() < 1e308)", "CASE WHEN ABS({0}) < 1e308 THEN {0} END");
  }

  Expression& cells_;
  const TableReader& reader_;
  std::size_t column_;
  const SourceColumn& source_;
  const Profile& profile_;
  const CellHabits& habits_;
  const Spelling& spelling_;
  char decimal_;
  bool is_float_ = false;
  bool is_replaced_ = false;
  bool has_nan_ = false;
};

}  // namespace

bool pandas_misses(std::string_view cell) {
  constexpr std::array<std::string_view, 18> words = {
      "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
      "<NA>", "N/A",      "NA",  "NULL",    "NaN",      "None", "n/a",  "nan",    "null"};
  return contains(words, cell);
}

void read_as_values(Expression& cells, const TableReader& reader, Field field, bool keeps_codes) {
  ValueReading reading(cells, reader, field.column);
  if (field.form == CellForm::number) reading.read_numbers(keeps_codes);
  if (field.form == CellForm::time) reading.read_times();
  if (field.form == CellForm::date) reading.read_dates();
  if (field.form == CellForm::word) reading.read_booleans();
}

}  // namespace lpexplain::io
