#include "model/contrast/symptoms.hpp"

#include <algorithm>
#include <utility>

#include "base/radix_sort.hpp"
#include "base/threads.hpp"
#include "model/column_scale.hpp"

namespace lpexplain {
namespace {

float share_of(std::size_t part, std::size_t whole) {
  return static_cast<float>(part) / static_cast<float>(std::max<std::size_t>(whole, 1));
}

/// A row is no witness for itself.
float contrast_of(std::size_t outliers_alike, std::size_t outliers, float ordinary_share) {
  return log_contrast(share_of(outliers_alike - 1, outliers), ordinary_share);
}

/// Fills in the contrast of symptoms that have their side and share. A limit that lets in more
/// ordinary rows may still be the better one, if it takes in many more outliers.
void add_contrast(std::span<Symptom> symptoms, std::int32_t side) {
  std::vector<float> shares;
  for (const Symptom& symptom : symptoms) {
    if (symptom.kind == side) shares.push_back(symptom.share);
  }
  radix_sort(shares);
  std::vector<float> best(shares.size() + 1);
  for (std::size_t k = shares.size(); k-- > 0;) {
    best[k] = std::max(best[k + 1], contrast_of(k + 1, symptoms.size(), shares[k]));
  }
  for (Symptom& symptom : symptoms) {
    if (symptom.kind == side)
      symptom.contrast = best[count_before(shares, symptom.share, std::less())];
  }
}

void add_contrast(std::span<Symptom> symptoms) {
  add_contrast(symptoms, Symptom::low);
  add_contrast(symptoms, Symptom::high);
}

void find_in_numbers(std::span<const double> values, std::span<Symptom> symptoms) {
  const std::span<const double> ordinary = values.subspan(symptoms.size());
  const ColumnScale scale = fit_scale(ordinary, values);
  std::vector<float> sorted(ordinary.size());
  std::ranges::transform(ordinary, sorted.begin(), scale);
  std::erase_if(sorted, [](float value) { return std::isnan(value); });
  radix_sort(sorted);
  const auto quantile = [&](float share) {
    return sorted.empty() ? 0 : sorted[std::lround(share * static_cast<float>(sorted.size() - 1))];
  };
  // Scaled values that differ at all, mostly differ by 1 or more.
  const float range = std::max(quantile(0.99F) - quantile(0.01F), 1.0F);

  const auto is_missing = [](double value) { return std::isnan(value); };
  const auto lacking = std::ranges::count_if(values.first(symptoms.size()), is_missing);
  const float missing_share = share_of(ordinary.size() - sorted.size(), ordinary.size());
  for (std::size_t row = 0; row < symptoms.size(); ++row) {
    const float value = scale(values[row]);
    if (std::isnan(value)) {
      symptoms[row] = {Symptom::missing, missing_share,
                       contrast_of(lacking, symptoms.size(), missing_share)};
      continue;
    }
    const std::size_t at_most = count_before(sorted, value, std::less_equal());
    const std::size_t at_least = sorted.size() - count_before(sorted, value, std::less());
    const float beyond =
        sorted.empty() ? 0 : std::max(sorted.front() - value, value - sorted.back());
    symptoms[row] = {.kind = at_most < at_least ? Symptom::low : Symptom::high,
                     .share = share_of(std::min(at_most, at_least), ordinary.size()),
                     .distance = beyond > 0 ? std::log1p(beyond / range) : 0};
  }
  add_contrast(symptoms);
}

void find_in_category(const CategoryCells& cells, std::size_t rows, std::span<Symptom> symptoms) {
  const std::size_t outliers = symptoms.size();
  const auto slot = [&](std::size_t row) { return cells.codes[row] - CategoryCells::missing; };
  std::vector<std::size_t> own(cells.values.size() + 1), ordinary(own.size());
  for (std::size_t row = 0; row < rows; ++row) ++(row < outliers ? own : ordinary)[slot(row)];
  for (std::size_t row = 0; row < outliers; ++row) {
    const float share = share_of(ordinary[slot(row)], rows - outliers);
    symptoms[row] = {slot(row) == 0 ? Symptom::missing : Symptom::first_value + cells.codes[row],
                     share, contrast_of(own[slot(row)], outliers, share)};
  }
}

}  // namespace

Symptoms find_symptoms(const ContrastTable& table) {
  Symptoms symptoms{table.columns(), {table.columns().size(), table.outliers()}};
  parallel_for(table.columns().size(), [&](std::size_t k) {
    const ColumnNumber column = table.columns()[k];
    if (const CategoryCells* const cells = table.views().category(column)) {
      find_in_category(*cells, table.rows(), symptoms.cells.row(k));
    } else {
      find_in_numbers(table.views().numbers[column], symptoms.cells.row(k));
    }
  });
  return symptoms;
}

Symptoms symptoms_by_percentile(const Percentiles& percentiles, std::vector<ColumnNumber> columns) {
  Symptoms symptoms{std::move(columns), {percentiles.shares.rows(), percentiles.outliers}};
  parallel_for(symptoms.cells.rows(), [&](std::size_t feature) {
    for (std::size_t row = 0; row < percentiles.outliers; ++row) {
      const float below = percentiles.shares(feature, row);
      if (std::isnan(below)) continue;
      symptoms.cells(feature, row) = {below < 0.5F ? Symptom::low : Symptom::high,
                                      std::min(below, 1 - below)};
    }
    add_contrast(symptoms.cells.row(feature));
  });
  return symptoms;
}

}  // namespace lpexplain
