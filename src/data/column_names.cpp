#include "data/column_names.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "base/ascii.hpp"

namespace lpexplain {
namespace {

/// In lower case. There is always one, if only an empty one.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  char previous = ' ';
  const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || (c & 0x80) != 0; };
  for (const char c : name) {
    if (in_word(c)) {
      const bool starts = !in_word(previous) || (is_upper(c) && is_lower(previous));
      if (starts && !words.back().empty()) words.emplace_back();
      words.back() += to_lower(c);
    }
    previous = c;
  }
  return words;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

}  // namespace

bool names_label(std::string_view name) {
  std::string joined;
  for (const std::string& word : words_of(name)) joined += word;
  return is_one_of(joined, {"outlier", "anomaly", "isoutlier", "isanomaly"});
}

bool names_id(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return is_one_of(words.back(), {"id", "uuid", "guid", "uid", "rowid", "userid"}) ||
         words.front() == "id" || name.starts_with("Unnamed: 0") ||
         (words.front() == "serial" && (words.size() == 1 || names_sequence(name)));
}

bool names_sequence(std::string_view name) {
  return is_one_of(words_of(name).back(), {"", "index", "idx", "row", "record", "key", "no", "nr",
                                           "num", "number", "seq", "sequence"});
}

bool names_date(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return is_one_of(words.back(), {"date", "datum", "yyyymmdd", "datetime", "timestamp", "when"}) ||
         words.front() == "date" || words == std::vector<std::string>{"day"};
}

bool names_time(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return words.back() == "at" ||
         std::any_of(words.begin(), words.end(), [](const std::string& word) {
           return is_one_of(word,
                            {"time", "timestamp", "datetime", "ts", "epoch", "unix", "unixtime"});
         });
}

}  // namespace lpexplain
