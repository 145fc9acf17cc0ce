#include "model/oddness/oddness_model.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

#include "model/oddness/predictors.hpp"

namespace lpexplain {
namespace {

/// The sample, column by column.
struct SampleColumns {
  const Matrix<double>& raw;
  CodedRows coded;
  std::vector<ColumnMeasure> measures;
  std::vector<RankedColumn> ranked;
};

SampleColumns read_columns(const Matrix<double>& sample, std::size_t rows) {
  const std::size_t features = sample.columns();
  const std::vector<ColumnScale> plain = fit_scales(count_to<std::size_t>(features), {{sample}});
  SampleColumns columns{sample, {scaled_columns(plain, {{sample, 0, rows}})}};
  columns.measures.resize(features);
  columns.ranked.resize(features);
  parallel_for(features, [&](std::size_t feature) {
    const std::span<float> values = columns.coded.inputs.row(feature);
    columns.ranked[feature] = RankedColumn(values);
    const ColumnMeasure& measure = columns.measures[feature] =
        choose_measure(sample, plain[feature], columns.ranked[feature].order);
    if (!measure.in_logs) return;
    for (std::size_t row = 0; row < rows; ++row) values[row] = measure.scale(sample(row, feature));
  });
  return columns;
}

struct GrownCheck {
  LikeTree tree;
  std::vector<std::vector<float>> mean_ranks;  ///< For each predictor that is a category.
};

GrownCheck grow_check(const OddnessModel& model, const SampleColumns& columns, std::size_t feature,
                      const OddnessOptions& options) {
  const std::vector<ColumnNumber>& chosen = model.predictors[feature];
  GrownCheck grown;
  grown.mean_ranks.resize(chosen.size());
  std::vector<RankedColumn> encoded(chosen.size());
  std::vector<LikePredictor> predictors;
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    const bool is_category = chosen[k] >= model.features();
    if (is_category) {
      const CodedCategory& category = model.categories[chosen[k] - model.features()];
      grown.mean_ranks[k] = mean_ranks(category, columns.ranked[feature]);
      encoded[k] = RankedColumn(pick_items(grown.mean_ranks[k], category.sample_codes()));
    }
    predictors.push_back({is_category ? &encoded[k] : &columns.ranked[chosen[k]], is_category});
  }
  const std::span<const float> scaled = columns.coded.inputs.row(feature);
  std::vector<float> values(scaled.size());
  std::ranges::transform(scaled, values.begin(), columns.measures[feature]);
  // In a node's units. The first stays above a normal tail. Later rows have a bar that the sample
  // itself sets, so there a column that ends sharply can be taken at its word.
  constexpr double cautious_scale = 0.36, trusting_scale = 0.2;
  const bool trusts = options.for_later_rows;
  grown.tree =
      grow_like_tree(columns.ranked[feature], values, predictors,
                     {options.odd_share, trusts ? trusting_scale : cautious_scale, trusts});
  return grown;
}

/// Lays a tree out for the back end, and notes what its nodes mean.
void add_check(OddnessModel& model, const SampleColumns& columns, std::size_t feature,
               const GrownCheck& grown) {
  const auto as_int = [](std::size_t count) { return static_cast<std::int32_t>(count); };
  const auto& [nodes, alone, among_like] = grown.tree;
  const std::int32_t root = as_int(model.nodes.size()), first_split = as_int(model.splits.size());
  for (const LikeNode& node : nodes) {
    const auto value = [&](std::int32_t row) {
      return row == LikeNode::none ? NAN : columns.raw(row, feature);
    };
    model.spreads.push_back(node.spread);
    model.nodes.push_back({feature, value(node.low_row), value(node.high_row),
                           node.parent == LikeNode::none ? node.parent : root + node.parent});
  }

  const Matrix<float>& scaled = columns.coded.inputs;
  Indices inputs(grown.mean_ranks.size(), LikeNode::none);
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const LikeNode& node = nodes[k];
    if (node.left == LikeNode::none) continue;
    const bool by_itself = node.predictor == LikeNode::itself;
    const ColumnNumber by = by_itself ? feature : model.predictors[feature][node.predictor];
    ValueSplit split{root + as_int(k), root + node.left, as_int(by)};
    if (by < model.features()) {
      split.cut = scaled(by, node.cut_row);
      if (by_itself) split.cut = std::midpoint(split.cut, scaled(by, node.past_cut_row));
    } else {
      const std::size_t category = by - model.features();
      const std::vector<float>& by_code = grown.mean_ranks[node.predictor];
      if (inputs[node.predictor] == LikeNode::none) {
        inputs[node.predictor] = as_int(model.features() + model.category_inputs.size());
        model.category_inputs.push_back({category, by_code});
      }
      split.input = inputs[node.predictor];
      split.cut = by_code[model.categories[category].sample_codes()[node.cut_row]];
    }
    model.splits.push_back(split);
    for (const std::int32_t child : {split.left, split.left + 1}) {
      NodeFacts& facts = model.nodes[child];
      facts.is_left = child == split.left;
      facts.split_by = by;
      facts.cut = by < model.features() ? columns.raw(node.cut_row, by) : 0;
    }
  }
  model.checks.push_back({root,
                          first_split,
                          as_int(model.splits.size()) - first_split,
                          columns.measures[feature].in_logs ? 1 : 0,
                          {alone[0], alone[1]},
                          {among_like[0], among_like[1]}});
}

/// Values that occur once show how often a new one is to be expected (Good and Turing).
bool is_closed(const CodedCategory& category) {
  constexpr std::size_t rows_for_a_single = 1000;
  const Indices& counts = category.counts();
  const std::size_t singles =
      std::count(counts.begin() + CodedCategory::first_value, counts.end(), 1);
  const std::size_t values = counts.size() - CodedCategory::first_value;
  constexpr std::size_t few_values = 8;
  const std::size_t rows = category.sample_codes().size();
  return values > 0 &&
         singles <= std::max<std::size_t>(rows / rows_for_a_single, values <= few_values ? 1 : 0);
}

}  // namespace

OddnessModel::OddnessModel(const Engine& engine, const Matrix<double>& sample,
                           std::span<const CategoryCells> cells, const OddnessOptions& options)
    : price_of_search_(std::log(2 * static_cast<float>(sample.columns()))),
      // Columns move together, so only a bar that the sample sets can allow for adding surprises.
      weight_of_next_(options.for_later_rows ? 0.5F : 0) {
  const std::size_t rows = std::min(sample.rows(), oddness_sample_rows);
  SampleColumns columns = read_columns(sample, rows);
  for (const ColumnMeasure& measure : columns.measures) scales.push_back(measure.scale);
  columns.coded.codes = Matrix<std::int32_t>(cells.size(), rows);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    std::ranges::copy(categories.emplace_back(cells[k], rows).sample_codes(),
                      columns.coded.codes.row(k).begin());
    if (options.for_later_rows && is_closed(categories[k])) closed_categories.push_back(k);
  }

  Predictors chosen = choose_predictors(engine, columns.ranked, categories);
  predictors = std::move(chosen.of_features);
  std::vector<GrownCheck> grown(features());
  std::vector<std::optional<FitToNumbers>> to_numbers(categories.size());
  std::vector<std::vector<FitToCategory>> to_categories(categories.size());
  balances = Balance::learn(sample);
  parallel_for(features() + categories.size(), [&](std::size_t column) {
    if (column < features()) {
      grown[column] = grow_check(*this, columns, column, options);
      return;
    }
    const std::size_t k = column - features();
    to_numbers[k] = FitToNumbers::learn(k, categories[k], columns.coded, columns.ranked,
                                        chosen.of_categories[k]);
    to_categories[k] = FitToCategory::learn(k, categories);
  });
  for (std::size_t feature = 0; feature < features(); ++feature)
    add_check(*this, columns, feature, grown[feature]);
  for (std::size_t k = 0; k < categories.size(); ++k) {
    if (to_numbers[k]) fits_to_numbers.push_back(*std::move(to_numbers[k]));
    std::ranges::move(to_categories[k], std::back_inserter(fits_to_categories));
  }
  if (!options.for_later_rows) gaps = UsualGaps::of(columns.ranked);
  // A large core ranks the plain rows better. Later rows need only be told from those.
  const std::size_t core_rows = options.for_later_rows ? 64 : 256;
  core = fit_core(engine, columns.coded.inputs, columns.ranked, {options.odd_share, core_rows});
}

float OddnessModel::for_its_row(float surprise, float next) const {
  // What is left of a small one keeps plain rows in order, where there is no core to.
  constexpr float least_part = 1.0F / 16;
  surprise += weight_of_next_ * std::max(next - price_of_search_, 0.0F);
  const float left =
      weight_of_values * std::max(surprise - price_of_search_, least_part * surprise);
  const float part = std::min(left / full_surprise, 1.0F), fourth = part * part * part * part;
  return left * fourth * fourth;
}

ColumnNumber OddnessModel::partner_of(ColumnNumber feature) const {
  for (const ColumnNumber other : predictors[feature]) {
    if (other < features()) return other;
  }
  return feature == 0 ? 1 : 0;
}

double OddnessModel::core_seconds(const TableInfo& table) {
  return 1e-8 * static_cast<double>(table.rows) * static_cast<double>(table.features.size());
}

}  // namespace lpexplain
