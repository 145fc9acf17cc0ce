#include <algorithm>
#include <array>
#include <chrono>

#include "base/ascii.hpp"
#include "io/cells/cell.hpp"

namespace lpexplain::io {
namespace {

/// A run of digits.
struct Digits {
  int value = 0;
  std::size_t length = 0;
  [[nodiscard]] bool is_short() const { return length == 1 || length == 2; }
};

/// Takes the parts of a date or time off the front of a text.
class MomentScanner {
 public:
  explicit MomentScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// The next character if it is one of `choices`, else '\0'.
  char take(std::string_view choices) {
    if (done()) return '\0';
    const char taken = rest_.front();
    bool chosen = false;
    for (const char choice : choices) chosen |= choice == taken;
    if (!chosen) return '\0';
    rest_.remove_prefix(1);
    return taken;
  }

  void skip(std::string_view choices) {
    while (take(choices) != '\0') {
    }
  }

  /// Up to 9 of them.
  Digits digits() {
    Digits run;
    for (; run.length < 9 && !done() && is_digit(rest_.front()); ++run.length) {
      run.value = run.value * 10 + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return run;
  }

  std::string_view letters() {
    const std::string_view word(rest_.begin(),
                                std::find_if_not(rest_.begin(), rest_.end(), is_letter));
    rest_.remove_prefix(word.size());
    return word;
  }

 private:
  std::string_view rest_;
};

/// From 1; 0 if `word` names no month in English.
int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> months = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  if (word.size() < 3) return 0;
  const char first = to_lower(word[0]), second = to_lower(word[1]);
  for (std::size_t k = 0; k < months.size(); ++k) {
    if (months[k][0] != first || months[k][1] != second) continue;
    if (same_letters(word, months[k].substr(0, word.size()))) return static_cast<int>(k) + 1;
  }
  return 0;
}

std::optional<Cell> make_date(Digits year, int month, int day, Clue clue = Clue::none) {
  if ((year.length != 2 && year.length != 4) || month > 12 || day > 31) return std::nullopt;
  const int century = year.length == 4 ? 0 : year.value < 69 ? 2000 : 1900;  // As POSIX has it.
  const auto date = std::chrono::year(century + year.value) / month / day;
  if (!date.ok()) return std::nullopt;
  const auto days = std::chrono::sys_days(date).time_since_epoch().count();
  return Cell{CellForm::date, static_cast<double>(days), clue};
}

/// 01/02/2024, whose first two parts may be in either order.
std::optional<Cell> make_date(Digits year, int first, int second, DateOrder order) {
  if (first > 12) return make_date(year, second, first, Clue::day_first);
  if (second > 12) return make_date(year, first, second, Clue::month_first);
  const Clue clue = first == second ? Clue::none : Clue::either_order;
  return order == DateOrder::day_first ? make_date(year, second, first, clue)
                                       : make_date(year, first, second, clue);
}

/// The rest of "Mar 10, 2004", or of "10-Mar-04" if `day` is known.
std::optional<Cell> scan_named_date(MomentScanner& scanner, Digits day) {
  const int month = month_named(scanner.letters());
  if (month == 0) return std::nullopt;
  scanner.skip("-/., ");
  if (day.length == 0) {
    day = scanner.digits();
    scanner.skip("-/, ");
  }
  return day.is_short() ? make_date(scanner.digits(), month, day.value) : std::nullopt;
}

std::optional<Cell> scan_date(MomentScanner& scanner, const Spelling& spelling) {
  const Digits first = scanner.digits();
  if (first.length == 0) return scan_named_date(scanner, first);
  if (first.length == 8 && spelling.compact_dates) {
    return make_date({first.value / 10000, 4}, first.value / 100 % 100, first.value % 100);
  }
  const char separator = scanner.take("-/. ");
  if (separator == '\0') return std::nullopt;
  scanner.skip(" ");
  const Digits second = scanner.digits();
  if (second.length == 0) return scan_named_date(scanner, first);
  if (separator == ' ' || !second.is_short()) return std::nullopt;
  if (first.length == 4 && separator == '-' && scanner.done())
    return make_date(first, second.value, 1);
  if (scanner.take({&separator, 1}) == '\0') return std::nullopt;
  const Digits third = scanner.digits();
  if (first.length == 4 && third.is_short()) return make_date(first, second.value, third.value);
  if (!first.is_short()) return std::nullopt;
  // Nobody writes the month first with points.
  return separator == '.' ? make_date(third, second.value, first.value, Clue::day_first)
                          : make_date(third, first.value, second.value, spelling.order);
}

double hours_of(int hour, int minute, double second) {
  return (hour * 3600.0 + minute * 60 + second) / 3600;
}

/// The fraction that follows seconds, if one does.
double scan_fraction(MomentScanner& scanner) {
  const Digits part = scanner.take(".,") != '\0' ? scanner.digits() : Digits{};
  return part.length == 0 ? 0 : part.value / std::pow(10.0, part.length);
}

/// Hours, from a time that ends the text. A zone after it is passed over. If it may be `elapsed`,
/// it may also have hundreds of hours, or be a lap's 1:23.4.
std::optional<Cell> scan_time(MomentScanner& scanner, bool elapsed) {
  constexpr std::size_t most_digits = 6;
  Digits hour = scanner.digits();
  const char separator = scanner.take(":.");
  const Digits minute = scanner.digits();
  elapsed &= separator == ':';
  if (hour.length == 0 || hour.length > (elapsed ? most_digits : 2) || minute.length != 2 ||
      minute.value > 59)
    return std::nullopt;
  Clue clue = hour.value > 24 ? Clue::over_a_day : Clue::short_time;
  double second = 0;
  if (scanner.take({&separator, 1}) != '\0') {
    const Digits whole = scanner.digits();
    if (whole.length != 2 || whole.value > 60) return std::nullopt;
    second = whole.value + scan_fraction(scanner);
    clue = hour.value < 10 ? Clue::early_time : Clue::late_time;
  } else if (elapsed) {
    second = 60 * scan_fraction(scanner);
    if (second > 0) clue = Clue::over_a_day;
  }
  if (separator == '.' && hour.value > 24) return std::nullopt;

  scanner.skip(" \u202F");
  const std::string_view word = scanner.letters();
  if (same_letters(word, "am") || same_letters(word, "pm")) {
    if (hour.value > 12) return std::nullopt;
    hour.value = hour.value % 12 + (same_letters(word, "pm") ? 12 : 0);
    clue = Clue::late_time;
  } else if (word.size() > 4 || !std::all_of(word.begin(), word.end(), is_upper)) {
    return std::nullopt;
  }
  if (scanner.take("+-") != '\0') scanner.skip("0123456789:");
  if (!scanner.done()) return std::nullopt;
  return Cell{CellForm::time, hours_of(hour.value, minute.value, second), clue};
}

std::optional<Cell> read_date(std::string_view text, const Spelling& spelling) {
  MomentScanner scanner(text);
  std::optional<Cell> date = scan_date(scanner, spelling);
  if (!date || scanner.done()) return date;
  scanner.skip("Tt, ");
  const std::optional<Cell> time = scan_time(scanner, false);
  if (!time) return std::nullopt;
  date->value += time->value / 24;
  return date;
}

/// pandas writes every cell as "0 days 20:08:48", and these are seconds, as in its frame. Python
/// writes "1 day, 3:10:00" beside a plain 3:10:00, so these are hours. A sign is the days' alone.
std::optional<Cell> read_duration(std::string_view text, const Spelling& spelling) {
  MomentScanner scanner(text);
  const double sign = scanner.take("-") != '\0' ? -1 : 1;
  const Digits days = scanner.digits();
  if (days.length == 0 || scanner.take(" ") == '\0') return std::nullopt;
  if (const std::string_view word = scanner.letters(); word != "day" && word != "days")
    return std::nullopt;
  const bool by_python = scanner.take(",") != '\0';
  scanner.skip(" +");
  std::array<Digits, 3> parts;
  for (Digits& part : parts) {
    if (&part != parts.data() && scanner.take(":") == '\0') return std::nullopt;
    part = scanner.digits();
    if (!part.is_short() || part.value > 59) return std::nullopt;
  }
  // Whole nanoseconds round just once, as they do on their way from a frame.
  const long double nanoseconds = std::round(scan_fraction(scanner) * 1e9);
  if (!scanner.done()) return std::nullopt;
  const double whole =
      sign * days.value * 86'400 + parts[0].value * 3600 + parts[1].value * 60 + parts[2].value;
  const double seconds = static_cast<double>(whole * 1e9L + nanoseconds) / 1e9;
  const Clue clue = by_python ? Clue::python_days : Clue::pandas_days;
  if (!by_python && !spelling.days_in_hours) return Cell{CellForm::number, seconds, clue};
  return Cell{CellForm::time, seconds / (spelling.minutes ? 60 : 3600), clue};
}

}  // namespace

double read_plain_date(std::string_view text) {
  constexpr std::size_t date_length = 10, full_length = 19;
  const bool has_time = text.size() == full_length && (text[10] == ' ' || text[10] == 'T') &&
                        text[13] == ':' && text[16] == ':';
  if (!starts_as_iso_date(text) || (text.size() != date_length && !has_time)) return no_value;
  constexpr int no_pair = -10'000;  // The part that has it is then negative.
  const auto two_digits = [text](std::size_t at) {
    const int tens = text[at] - '0', ones = text[at + 1] - '0';
    return is_digit(text[at]) && is_digit(text[at + 1]) ? 10 * tens + ones : no_pair;
  };
  const int year = 100 * two_digits(0) + two_digits(2), month = two_digits(5), day = two_digits(8);
  const int hour = has_time ? two_digits(11) : 0, minute = has_time ? two_digits(14) : 0;
  const int second = has_time ? two_digits(17) : 0;
  if ((year | month | day | hour | minute | second) < 0 || minute > 59 || second > 60)
    return no_value;
  const std::optional<Cell> date = make_date({year, 4}, month, day);
  return date ? date->value + hours_of(hour, minute, second) / 24 : no_value;
}

std::optional<Cell> read_moment(std::string_view text, const Spelling& spelling) {
  constexpr std::size_t longest = 64;
  if (text.size() < 4 || text.size() > longest) return std::nullopt;
  const bool negative = text[0] == '-' && text.find(':') != std::string_view::npos;
  // This turns nearly all words away at once.
  if (!is_digit(text[0]) && !negative && month_named(text.substr(0, 3)) == 0) return std::nullopt;
  const std::optional<Cell> date = read_date(text, spelling);
  if (date && !spelling.dotted_times) return date;
  MomentScanner scanner(text.substr(negative ? 1 : 0));
  std::optional<Cell> time = scan_time(scanner, true);
  if (!time) return date ? date : read_duration(text, spelling);
  if (spelling.minutes && (time->clue == Clue::early_time || time->clue == Clue::late_time))
    time->value *= 60;
  if (negative) time->value = -time->value;
  if (text.find(':') == std::string_view::npos) time->clue = date ? Clue::none : Clue::dotted_time;
  return time;
}

}  // namespace lpexplain::io
