#include "bayes/column_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "data/vocabulary.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {
namespace {

/// What the first values of one column look like.
class ColumnSurvey {
 public:
  [[nodiscard]] bool has_enough() const { return values() >= 2000; }

  void add_number(double number) {
    counts_up_ = counts_up_ && (numbers_ == 0 || number == last_number_ + 1);
    last_number_ = number;
    ++numbers_;
  }

  void add_text(std::string_view text) {
    distinct_texts_.find_or_add(text);
    spaces_ += std::ranges::count(text, ' ');
    ++texts_;
  }

  [[nodiscard]] ColumnKind kind() const {
    // A few stray words do not cost a column of numbers.
    if (numbers_ > texts_ && texts_ <= std::max<std::size_t>(1, values() / 10)) {
      return ColumnKind::number;
    }
    const bool sentences = spaces_ >= 2 * values() && 2 * distinct_texts_.size() > values();
    return sentences ? ColumnKind::text : ColumnKind::category;
  }

  /// Empty if the column is of use.
  [[nodiscard]] std::string_view reason_to_skip() const {
    if (values() == 0) return "empty";
    if (values() < 20) return {};
    if (texts_ == 0 && counts_up_) return "row counter";
    if (kind() == ColumnKind::category && distinct_texts_.size() == values()) return "id";
    return {};
  }

 private:
  [[nodiscard]] std::size_t values() const { return numbers_ + texts_; }

  std::size_t numbers_ = 0;
  std::size_t texts_ = 0;
  std::size_t spaces_ = 0;
  Vocabulary distinct_texts_;
  double last_number_ = 0;
  bool counts_up_ = true;
};

using ColumnSurveys = std::map<std::size_t, ColumnSurvey>;  // By position in the table.

void survey_batch(const Records& records, const RecordBatch& batch, ColumnSurveys& surveys) {
  for (auto& [column, survey] : surveys) {
    for (std::size_t row = 0; row < batch.rows && !survey.has_enough(); ++row) {
      const std::string_view cell = batch.cell(row, column);
      if (const auto number = records.number(column, cell)) {
        survey.add_number(*number);
      } else if (!records.is_missing(cell)) {
        survey.add_text(cell);
      }
    }
  }
}

void survey_table(const Records& records, ColumnSurveys& surveys, const Context& context) {
  struct SeenEnough {};
  const auto has_enough = [](const auto& entry) { return entry.second.has_enough(); };
  if (surveys.empty()) return;
  try {
    records.scan(context, [&](std::span<const RecordBatch> batches) {
      for (const RecordBatch& batch : batches) survey_batch(records, batch, surveys);
      if (std::ranges::all_of(surveys, has_enough)) throw SeenEnough();
    });
  } catch (const SeenEnough&) {
    return;
  }
}

/// What the options say of one column.
struct ColumnWish {
  bool asked_for = false;
  bool left_out = false;
  std::optional<ColumnKind> kind;
};

std::vector<ColumnWish> read_wishes(std::span<const std::string> names,
                                    const TrainOptions& options) {
  std::vector<ColumnWish> wishes(names.size());
  const auto wish = [&](std::string_view name) -> ColumnWish& {
    return wishes[find_column(names, name)];
  };
  wish(options.label).left_out = true;
  if (!options.columns.id.empty()) wish(options.columns.id).left_out = true;
  for (const std::string& name : options.columns.ignore) wish(name).left_out = true;
  for (const std::string& name : options.columns.features) wish(name).asked_for = true;
  for (const auto& [name, kind] : options.kinds) {
    if (wish(name).kind.value_or(kind) != kind) {
      throw InputError(fmt::format("column \"{}\" is given two kinds", name));
    }
    wish(name).asked_for = true;
    wish(name).kind = kind;
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (wishes[j].asked_for && wishes[j].left_out) {
      throw InputError(fmt::format(
          "column \"{}\" cannot be learned from, as it is the label, the id or ignored", names[j]));
    }
    if (!wishes[j].asked_for && !options.columns.features.empty()) wishes[j].left_out = true;
  }
  return wishes;
}

}  // namespace

ColumnChoice choose_bayes_columns(const Records& records, const TrainOptions& options,
                                  const Context& context) {
  const std::vector<std::string>& names = records.info().columns;
  const std::vector<ColumnWish> wishes = read_wishes(names, options);
  ColumnSurveys surveys;
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!wishes[j].left_out && !wishes[j].kind) surveys.try_emplace(j);
  }
  survey_table(records, surveys, context);

  ColumnChoice choice;
  for (std::size_t j = 0; j < names.size(); ++j) {
    const auto& [asked_for, left_out, kind] = wishes[j];
    if (left_out) continue;
    if (const auto reason = asked_for ? "" : surveys.at(j).reason_to_skip(); !reason.empty()) {
      choice.skipped.push_back({names[j], std::string(reason)});
    } else {
      choice.columns.push_back({names[j], kind ? *kind : surveys.at(j).kind()});
    }
  }
  if (choice.columns.empty()) {
    throw InputError("no column is left to learn from, once the label, ids and empty ones are out");
  }
  return choice;
}

}  // namespace lpexplain
