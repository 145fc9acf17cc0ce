#include "bayes/label_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/number_text.hpp"
#include "bayes/tokens.hpp"
#include "data/abbreviations.hpp"
#include "data/doubt.hpp"

namespace lpexplain {
namespace {

std::int64_t total_rows(const LabelCounts& counts) {
  std::int64_t rows = 0;
  for (const auto& [label, count] : counts) rows += count;
  return rows;
}

}  // namespace

LabelReader::LabelReader(const Records& records, std::string_view column,
                         std::span<const std::string> classes)
    : records_(records),
      column_(find_column(records.info().columns, column)),
      exact_(classes.begin(), classes.end()) {
  for (const std::string& label : classes) classes_.emplace(value_form(label), label);
}

std::vector<std::string_view> LabelReader::read(const RowSlice& slice,
                                                LabelCounts& unlabelled) const {
  const auto cell = [&](std::size_t k) { return slice.batch.cell(slice.rows[k], column_); };
  std::vector<std::string_view> labels(slice.rows.size());
  for (std::size_t k = 0; k < labels.size(); ++k) labels[k] = cell(k);
  records_.clear_missing_in(column_, labels);
  for (std::size_t k = 0; k < labels.size(); ++k) {
    if (std::ranges::binary_search(exact_, cell(k))) {
      labels[k] = cell(k);
    } else if (!classes_.empty()) {
      const auto found = classes_.find(value_form(cell(k)));
      if (found != classes_.end()) labels[k] = found->second;
    }
    if (labels[k].empty()) ++unlabelled[std::string(cell(k))];
  }
  return labels;
}

bool LabelReader::settle(const LabelCounts& classes, const LabelCounts& unlabelled) {
  if (classes.empty()) return false;
  const std::size_t before = classes_.size();
  std::map<std::string_view, std::string_view> commonest;
  for (const auto& [label, rows] : classes) {
    const auto [known, is_new] = commonest.emplace(value_form(label), label);
    if (is_new) continue;
    if (rows > classes.find(known->second)->second) known->second = label;
    classes_[std::string(known->first)] = known->second;
  }

  const std::vector<std::string> named = records_.missing_cells().added;
  const std::int64_t all = total_rows(classes) + total_rows(unlabelled);
  for (const auto& [label, rows] : unlabelled) {
    const auto is_label = [&word = label](std::string_view other) {
      return same_letters(word, other);
    };
    if (std::ranges::any_of(named, is_label) ||
        !(is_label("NA") || is_label("N/A") || is_label("null")))
      continue;
    const auto abbreviates = [](const auto& known) { return is_abbreviation(known.first); };
    if (label == "NA" && std::ranges::all_of(classes, abbreviates)) {
      classes_.emplace(label, label);
      keeps_na_ = true;
    } else if (rows >= 5 && 5 * rows >= all) {
      Doubt{fmt::format(R"(column "{}" is "{}" in {} of {}, which could be a class or no label)",
                        records_.info().columns[column_], label, count_text(rows),
                        count_text(all, "row")),
            fmt::format("--no-default-missing if it is a class, or --missing {} if not", label)}
          .refuse();
    }
  }
  return classes_.size() > before;
}

void LabelReader::append_notes(const LabelCounts& unlabelled, std::vector<Note>& notes) const {
  if (keeps_na_) {
    notes.push_back(Doubt{"The label NA stands among other abbreviations", "--missing NA"}.warn(
        "It is a class"));
  }
  if (const std::int64_t rows = total_rows(unlabelled); rows > 0) {
    notes.push_back({Note::Level::warning,
                     fmt::format("Passed over {} without a label.", count_text(rows, "row"))});
  }
}

}  // namespace lpexplain
