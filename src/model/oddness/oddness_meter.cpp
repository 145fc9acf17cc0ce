#include "model/oddness/oddness_meter.hpp"

#include <algorithm>
#include <utility>

namespace lpexplain {

OddnessMeter::OddnessMeter(const Engine& engine, const OddnessModel& model, std::size_t capacity)
    : engine_(engine),
      model_(model),
      rows_{{model.features() + model.category_inputs.size(), capacity},
            {model.categories.size(), capacity}},
      imbalances_(capacity) {
  if (model.features() == 0) return;
  checks_ = engine.upload(model.checks);
  if (!model.splits.empty()) splits_ = engine.upload(model.splits);
  spreads_ = engine.upload(model.spreads);
  inputs_ = engine.matrix(rows_.inputs.rows(), capacity);
  worst_ = engine.matrix(2, capacity);
  worst_nodes_ = engine.matrix<std::int32_t>(1, capacity);
  if (model.core.rows.empty()) return;
  core_.emplace(engine, model.core);
  core_results_ = engine.matrix(CoreMeter::result_count, capacity);
}

void OddnessMeter::add(const Batch& batch, std::size_t first, std::size_t count) {
  const std::size_t features = model_.features();
  parallel_for(features + model_.categories.size(), [&](std::size_t column) {
    if (column < features) {
      std::ranges::transform(batch.columns[column].subspan(first, count),
                             &rows_.inputs(column, waiting_), model_.scales[column]);
      return;
    }
    const std::size_t category = column - features;
    const std::span<std::int32_t> codes = rows_.codes.row(category).subspan(waiting_, count);
    model_.categories[category].code(batch.categories[category], first, codes);
    for (std::size_t k = 0; k < model_.category_inputs.size(); ++k) {
      const CategoryInput& input = model_.category_inputs[k];
      if (input.category != category) continue;
      std::ranges::transform(codes, &rows_.inputs(features + k, waiting_),
                             [&](std::int32_t code) { return input.by_code[code]; });
    }
  });
  if (!model_.balances.empty()) {
    const ColumnViews views{batch.rows, batch.columns};
    parallel_blocks(count, 2048, [&](std::size_t begin, std::size_t end) {
      const std::span<float> surprises =
          std::span(imbalances_).subspan(waiting_ + begin, end - begin);
      std::ranges::fill(surprises, 0);
      for (const Balance& balance : model_.balances)
        balance.measure(views, first + begin, surprises);
    });
  }
  waiting_ += count;
}

float OddnessMeter::surprise_of_categories(std::size_t row) const {
  float most = 0;
  for (const FitToNumbers& fit : model_.fits_to_numbers)
    most = std::max(most, fit(rows_, row).surprise);
  for (const FitToCategory& fit : model_.fits_to_categories)
    most = std::max(most, fit(rows_, row).surprise);
  for (const std::size_t category : model_.closed_categories) {
    if (rows_.codes(category, row) == CodedCategory::unseen)
      most = std::max(most, surprise_of_unseen);
  }
  return most;
}

std::span<const Oddness> OddnessMeter::measure(OddnessParts* parts) {
  const std::size_t count = std::exchange(waiting_, 0), features = model_.features();
  found_.resize(count);
  if (count == 0) return found_;
  Matrix<float> worst;
  std::vector<float> from_core;
  Indices worst_nodes;
  if (features > 0) {
    const View<float> inputs = inputs_.first_columns(count);
    engine_.upload(view_of(rows_.inputs).first_columns(count), inputs);
    DeviceMatrix<float> alone, among_like;
    DeviceMatrix<std::int32_t> nodes;
    if (parts != nullptr) {
      alone = engine_.matrix(features, count);
      among_like = engine_.matrix(features, count);
      nodes = engine_.matrix<std::int32_t>(features, count);
    }
    engine_.backend.check_values({checks_.data, features, splits_.data, spreads_.data, inputs,
                                  worst_.data, worst_nodes_.data, worst_.row(1), alone, among_like,
                                  nodes});
    worst = {2, count};
    worst_nodes.resize(count);
    std::vector<Transfer> results{{worst_.first_columns(count), view_of(worst)},
                                  {worst_nodes_.first_columns(count), view_of(worst_nodes)}};
    if (core_) {
      core_->measure(inputs.slice_rows(0, features), core_results_);
      from_core.resize(count);
      results.emplace_back(core_results_.slice_rows(CoreMeter::surprises, 1).first_columns(count),
                           view_of(from_core));
    }
    engine_.backend.download(results);
    if (parts != nullptr) {
      auto [each_alone, each_among_like, each_node] =
          engine_.download_all(alone, among_like, nodes);
      *parts = {std::move(each_alone), std::move(each_among_like), std::move(each_node), from_core};
    }
  }

  parallel_blocks(count, 2048, [&](std::size_t begin, std::size_t end) {
    std::vector<float> gaps(end - begin);
    for (const ColumnNumber feature : model_.gaps.features) {
      const float* const values = &rows_.inputs(feature, begin);
      for (std::size_t k = 0; k < gaps.size(); ++k) gaps[k] += std::isnan(values[k]) ? 1.0F : 0.0F;
    }
    for (std::size_t row = begin; row < end; ++row) {
      Oddness& found = found_[row] = {
          std::max(surprise_of_categories(row), model_.gaps.surprise_of(gaps[row - begin]))};
      if (features == 0) continue;
      found.of_values = model_.for_its_row(worst(0, row), worst(1, row));
      found.surprise = std::max({found.surprise, found.of_values, imbalances_[row],
                                 from_core.empty() ? 0 : from_core[row]});
      found.feature = model_.nodes[worst_nodes[row]].column;
    }
  });
  return found_;
}

std::vector<Oddness> measure_sample(const Engine& engine, const OddnessModel& model,
                                    const Matrix<double>& values,
                                    std::span<const CategoryCells> cells, std::size_t rows) {
  rows = std::min(rows, values.rows());
  OddnessMeter meter(engine, model, rows);
  meter.add(RowsAsBatch(pick_rows(values, count_to(rows)), cells).batch(), 0, rows);
  const std::span<const Oddness> found = meter.measure();
  return {found.begin(), found.end()};
}

RowsAsBatch::RowsAsBatch(const Matrix<double>& values, std::span<const CategoryCells> cells)
    : columns_(transpose(values)), batch_{0, values.rows(), {}, cells} {
  for (std::size_t k = 0; k < columns_.rows(); ++k) batch_.columns.emplace_back(columns_.row(k));
}

}  // namespace lpexplain
