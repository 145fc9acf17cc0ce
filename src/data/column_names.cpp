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

std::string run_together(const std::vector<std::string>& words) {
  std::string joined;
  for (const std::string& word : words) joined += word;
  return joined;
}

bool is_score_word(std::string_view word) {
  return is_one_of(word, {"score", "scores", "prob", "proba", "probability", "confidence"});
}

/// What a label or a score is of: "fraud", for is_fraud, fraud_flag and raw_fraud_score.
std::string subject_of(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  std::erase_if(words, [](const std::string& word) {
    return is_score_word(word) || is_one_of(word, {"is", "label", "flag", "raw", "pred", "of"});
  });
  return run_together(words);
}

}  // namespace

bool names_label(std::string_view name) {
  return is_one_of(run_together(words_of(name)), {"outlier", "anomaly", "isoutlier", "isanomaly"});
}

bool names_score_of(std::string_view name, std::string_view label) {
  const std::vector<std::string> words = words_of(name);
  if (is_one_of(run_together(words), {"anomalyscore", "outlierscore", "decisionfunction",
                                      "scoresamples", "outlierfactor", "negativeoutlierfactor"}))
    return true;
  if (std::none_of(words.begin(), words.end(), is_score_word)) return false;
  const std::string subject = subject_of(name);
  return (!subject.empty() && subject == subject_of(label)) ||
         std::any_of(words.begin(), words.end(), [](const std::string& word) {
           return is_one_of(word,
                            {"anomaly", "outlier", "iforest", "lof", "ocsvm", "hbos", "ecod"});
         });
}

bool names_bare_score(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return std::any_of(words.begin(), words.end(), is_score_word) &&
         is_one_of(subject_of(name), {"", "decision", "model", "if", "iso", "isolationforest"});
}

bool names_saved_index(std::string_view name) {
  return name.starts_with("Unnamed: 0") || name.starts_with("__index_level_") ||
         is_one_of(name, {"__null_dask_index__", "...1", "row.names", "row_names", "rownames"});
}

bool names_bare_index(std::string_view name) {
  return is_one_of(run_together(words_of(name)), {"index", "idx", "level0", "row", "rownr"});
}

bool names_id(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return is_one_of(words.back(), {"id", "uuid", "guid", "uid", "rowid", "userid"}) ||
         words.front() == "id" || names_saved_index(name) ||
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

bool names_version(std::string_view name) {
  return is_one_of(words_of(name).back(),
                   {"version", "ver", "release", "revision", "rev", "build", "firmware", "fw"});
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
