#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/number_text.hpp"
#include "lpexplain/bayes_table.hpp"
#include "lpexplain/output.hpp"
#include "report/json_text.hpp"

namespace lpexplain {
namespace {

/// Such as "Numbers: a, b and 40 more.", as a line. Empty without items.
std::string list_line(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return {};
  const std::size_t shown = std::min<std::size_t>(items.size(), 12);
  const std::string rest =
      shown < items.size() ? fmt::format(" and {} more", count_text(items.size() - shown)) : "";
  return terminal_text(fmt::format("{}: {}{}.", title,
                                   fmt::join(items.begin(), items.begin() + shown, ", "), rest)) +
         '\n';
}

std::string column_lines(std::span<const BayesColumn> columns,
                         std::span<const SkippedColumn> skipped) {
  std::string lines;
  for (const auto& [kind, title] : {std::pair{ColumnKind::category, "Categories"},
                                    {ColumnKind::number, "Numbers"},
                                    {ColumnKind::text, "Text"},
                                    {ColumnKind::tokens, "Tokens"}}) {
    std::vector<std::string> names;
    for (const BayesColumn& column : columns) {
      if (column.kind == kind) names.push_back(column.name);
    }
    lines += list_line(title, names);
  }
  std::vector<std::string> reasons;
  for (const auto& [name, reason] : skipped)
    reasons.push_back(fmt::format("{} ({})", name, reason));
  return lines + list_line("Skipped", reasons);
}

/// The first column to the left, the others to the right.
std::string aligned_lines(const Matrix<std::string>& cells) {
  const auto characters = [](const std::string& text) -> std::size_t {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<std::size_t> widths(cells.columns());
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    for (std::size_t j = 0; j < cells.columns(); ++j) {
      widths[j] = std::max(widths[j], characters(cells(i, j)));
    }
  }
  std::string lines;
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    lines += fmt::format("{:<{}}", cells(i, 0), widths[0]);
    for (std::size_t j = 1; j < cells.columns(); ++j) {
      lines += fmt::format("  {:>{}}", cells(i, j), widths[j]);
    }
    lines += '\n';
  }
  return lines;
}

std::string confusion_lines(const Evaluation& evaluation) {
  const std::size_t classes = evaluation.classes.size();
  Matrix<std::string> cells(classes + 1, classes + 1);
  cells(0, 0) = "true \\ predicted";
  for (std::size_t i = 0; i < classes; ++i) {
    cells(0, i + 1) = cells(i + 1, 0) = terminal_text(evaluation.classes[i]);
    for (std::size_t j = 0; j < classes; ++j) {
      cells(i + 1, j + 1) = count_text(evaluation.confusion(i, j));
    }
  }
  return aligned_lines(cells);
}

}  // namespace

std::string to_summary(const Training& training) {
  const NaiveBayes& classifier = training.classifier;
  const std::vector<std::uint64_t>& rows = classifier.class_rows();
  std::vector<std::string> classes;
  classes.reserve(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    classes.push_back(fmt::format("{} ({})", classifier.classes()[k], count_text(rows[k])));
  }
  return fmt::format(
      "Learned from {}.\n{}{}", count_text(std::reduce(rows.begin(), rows.end()), "row"),
      list_line("Classes", classes), column_lines(classifier.columns(), training.skipped_columns));
}

std::string to_summary(const Evaluation& evaluation) {
  const std::string method =
      evaluation.folds > 0 ? fmt::format(", by {}-fold cross-validation", evaluation.folds) : "";
  return fmt::format("Accuracy {:.4f}: {} of {} right{}.\n{}\n{}", evaluation.accuracy(),
                     count_text(evaluation.correct()), count_text(evaluation.rows(), "row"), method,
                     column_lines(evaluation.columns, evaluation.skipped_columns),
                     confusion_lines(evaluation));
}

std::string to_json(const Evaluation& evaluation) {
  Json confusion = Json::array();
  for (std::size_t k = 0; k < evaluation.classes.size(); ++k) {
    confusion.emplace_back(evaluation.confusion.row(k));
  }
  return json_text({{"format", "lpexplain-bayes-evaluation"},
                    {"version", 1},
                    {"rows", evaluation.rows()},
                    {"folds", evaluation.folds},
                    {"accuracy", evaluation.accuracy()},
                    {"classes", evaluation.classes},
                    {"confusion", confusion}}) +
         '\n';
}

}  // namespace lpexplain
