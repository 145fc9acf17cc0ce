#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.hpp"
#include "bayes/state.hpp"
#include "data/vocabulary.hpp"
#include "lpexplain/bayes.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {
namespace {

std::size_t length_of(const ColumnCells& cells) {
  return std::visit([](auto span) { return span.size(); }, cells);
}

template <class Likelihood>
typename Likelihood::Cells cells_for(const Likelihood& /*column*/, const ColumnCells& cells) {
  return std::get<typename Likelihood::Cells>(cells);
}

}  // namespace

std::string_view column_kind_name(ColumnKind kind) {
  return kind.own_tokens ? "tokens" : column_type_name(kind.type);
}

std::vector<std::size_t> NaiveBayes::State::admit_classes(
    std::span<const std::string_view> labels) {
  const auto position_of = [&](std::string_view label) { return position_in(classes, label); };
  const auto is_new = [&](std::string_view label) {
    return !std::ranges::binary_search(classes, label);
  };
  if (classes.size() + std::ranges::count_if(labels, is_new) > most_classes) {
    throw InputError(fmt::format("the label has more than {} different values", most_classes));
  }
  for (const std::string_view label : labels) {
    if (!is_new(label)) continue;
    const std::size_t position = position_of(label);
    classes.emplace(classes.begin() + position, label);
    class_rows.emplace(class_rows.begin() + position, 0);
    for (auto& likelihood : likelihoods) {
      std::visit([&](auto& column) { column.insert_class(position); }, likelihood);
    }
  }
  std::vector<std::size_t> positions(labels.size());
  std::ranges::transform(labels, positions.begin(), position_of);
  return positions;
}

void NaiveBayes::State::check_batch(const CellBatch& batch, std::size_t rows) const {
  if (batch.size() != columns.size()) {
    throw InputError(fmt::format("a row needs {} cells, one for each column, not {}",
                                 columns.size(), batch.size()));
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const bool numeric = columns[j].kind == ColumnKind::number;
    if (numeric != std::holds_alternative<Gaussian::Cells>(batch[j])) {
      throw InputError(fmt::format("column \"{}\" takes {}", columns[j].name,
                                   numeric ? "numbers, not text" : "text, not numbers"));
    }
    if (length_of(batch[j]) != rows) {
      throw InputError(fmt::format("column \"{}\" has {} cells for {} rows", columns[j].name,
                                   length_of(batch[j]), rows));
    }
  }
}

CellBatch NaiveBayes::State::batch_of_one(const std::vector<Cell>& row) const {
  CellBatch batch;
  batch.reserve(row.size());
  for (const Cell& cell : row) {
    // A missing cell is of whichever kind its column takes.
    const bool numeric =
        batch.size() < columns.size() && columns[batch.size()].kind == ColumnKind::number;
    if (cell.text.empty() && (numeric || !std::isnan(cell.number))) {
      batch.emplace_back(std::span(&cell.number, 1));
    } else {
      batch.emplace_back(std::span(&cell.text, 1));
    }
  }
  return batch;
}

Matrix<double> NaiveBayes::State::log_odds(const CellBatch& batch) const {
  if (classes.empty()) throw InputError("the classifier has learned nothing yet");
  const std::size_t rows = batch.empty() ? 0 : length_of(batch.front());
  check_batch(batch, rows);
  Matrix<double> scores(classes.size(), rows);
  for (std::size_t k = 0; k < classes.size(); ++k) {
    std::ranges::fill(scores.row(k), std::log(static_cast<double>(class_rows[k])));
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    std::visit(
        [&](const auto& column) {
          column.add_log_likelihoods(cells_for(column, batch[j]), scores);
        },
        likelihoods[j]);
  }
  Matrix<double> odds = transpose(scores);
  for (std::size_t row = 0; row < rows; ++row) {
    const double highest = std::ranges::max(odds.row(row));
    for (double& value : odds.row(row)) value -= highest;
  }
  return odds;
}

NaiveBayes::NaiveBayes(std::vector<BayesColumn> columns, const BayesOptions& options)
    : state_(std::make_unique<State>(State{.columns = std::move(columns), .options = options})) {
  if (state_->columns.empty()) throw InputError("a classifier needs a column");
  if (!(options.alpha >= 1e-12 && options.alpha <= 1e12)) {
    throw InputError(fmt::format("alpha must be from 1e-12 to 1e12, not {}", options.alpha));
  }
  if (!(options.variance_floor >= 0 && options.variance_floor <= 1)) {
    throw InputError(
        fmt::format("the variance floor must be from 0 to 1, not {}", options.variance_floor));
  }
  state_->likelihoods.reserve(state_->columns.size());
  for (const BayesColumn& column : state_->columns) {
    const auto [type, own_tokens] = column.kind;
    if (type == ColumnType::time || type == ColumnType::id ||
        (own_tokens && type != ColumnType::text)) {
      throw InputError(
          fmt::format("column \"{}\" must be a number, a category or text", column.name));
    }
    if (type == ColumnType::number) {
      state_->likelihoods.emplace_back(Gaussian(options.variance_floor));
    } else {
      state_->likelihoods.emplace_back(Multinomial(column.kind, options.alpha));
    }
  }
}

NaiveBayes::NaiveBayes(const NaiveBayes& other) : state_(std::make_unique<State>(*other.state_)) {}
NaiveBayes::NaiveBayes(NaiveBayes&& other) noexcept = default;
NaiveBayes::~NaiveBayes() = default;

NaiveBayes& NaiveBayes::operator=(NaiveBayes other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

void NaiveBayes::learn(const std::vector<Cell>& row, std::string_view label) {
  learn_batch(state_->batch_of_one(row), {&label, 1});
}

void NaiveBayes::learn_batch(const CellBatch& batch, std::span<const std::string_view> labels) {
  state_->check_batch(batch, labels.size());
  Vocabulary distinct;
  std::vector<ClassRows> by_class;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row].empty()) continue;
    const std::uint32_t id = distinct.find_or_add(labels[row]);
    by_class.resize(distinct.size());
    by_class[id].rows.push_back(row);
  }
  const std::vector<std::size_t> positions = state_->admit_classes(distinct.tokens());
  for (std::size_t id = 0; id < by_class.size(); ++id) {
    by_class[id].class_index = positions[id];
    state_->class_rows[positions[id]] += by_class[id].rows.size();
  }
  for (std::size_t j = 0; j < batch.size(); ++j) {
    for (const ClassRows& members : by_class) {
      std::visit([&](auto& column) { column.learn(cells_for(column, batch[j]), members); },
                 state_->likelihoods[j]);
    }
  }
}

void NaiveBayes::merge(const NaiveBayes& other) {
  if (other.columns() != columns()) {
    throw InputError("only classifiers with the same columns can be merged");
  }
  const std::vector<std::string_view> labels(other.classes().begin(), other.classes().end());
  const std::vector<std::size_t> positions = state_->admit_classes(labels);
  for (std::size_t k = 0; k < positions.size(); ++k) {
    state_->class_rows[positions[k]] += other.class_rows()[k];
  }
  for (std::size_t j = 0; j < columns().size(); ++j) {
    std::visit(
        [&]<class Kind>(Kind& column) {
          column.merge(std::get<Kind>(other.state_->likelihoods[j]), positions);
        },
        state_->likelihoods[j]);
  }
}

Prediction NaiveBayes::predict(const std::vector<Cell>& row) const {
  const Matrix<double> shares = probabilities(state_->batch_of_one(row));
  const std::span<const double> all = shares.cells();
  const auto best = std::ranges::max_element(all);
  return {classes()[best - all.begin()], *best, {all.begin(), all.end()}};
}

Matrix<double> NaiveBayes::probabilities(const CellBatch& batch) const {
  Matrix<double> shares = state_->log_odds(batch);
  for (std::size_t row = 0; row < shares.rows(); ++row) {
    double total = 0;
    for (double& value : shares.row(row)) total += value = std::exp(value);
    for (double& value : shares.row(row)) value /= total;
  }
  return shares;
}

Matrix<double> NaiveBayes::log_probabilities(const CellBatch& batch) const {
  Matrix<double> logs = state_->log_odds(batch);
  for (std::size_t row = 0; row < logs.rows(); ++row) {
    double total = 0;
    for (const double value : logs.row(row)) total += std::exp(value);
    for (double& value : logs.row(row)) value -= std::log(total);
  }
  return logs;
}

std::vector<Evidence> NaiveBayes::evidence(const std::vector<Cell>& row, std::size_t most) const {
  const Matrix<double> odds = state_->log_odds(state_->batch_of_one(row));
  if (classes().size() < 2) return {};
  std::vector ranking = count_to<std::size_t>(classes().size());
  std::ranges::stable_sort(ranking, {}, [&](std::size_t k) { return -odds(0, k); });
  const RivalClasses rivals{ranking[0], ranking[1]};

  std::vector<Evidence> all;
  for (std::size_t j = 0; j < row.size(); ++j) {
    const auto weigh = [&](const auto& column) { return column.evidence(row[j], rivals); };
    for (Evidence& one : std::visit(weigh, state_->likelihoods[j])) {
      one.column = j;
      all.push_back(std::move(one));
    }
  }
  std::ranges::stable_sort(all, {}, [](const Evidence& one) { return -std::abs(one.weight); });
  all.resize(std::min(all.size(), most));
  return all;
}

bool NaiveBayes::knows(std::size_t column, std::string_view value) const {
  const auto* const values = std::get_if<Multinomial>(&state_->likelihoods.at(column));
  return values != nullptr && values->knows(value);
}

const std::vector<BayesColumn>& NaiveBayes::columns() const { return state_->columns; }
const BayesOptions& NaiveBayes::options() const { return state_->options; }
const std::vector<std::string>& NaiveBayes::classes() const { return state_->classes; }
const std::vector<std::uint64_t>& NaiveBayes::class_rows() const { return state_->class_rows; }

}  // namespace lpexplain
