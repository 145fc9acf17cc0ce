#include "stages/refine/fingerprints.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/threads.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_symptom_axes = 192;
/// A symptom also counts on an axis for either side of its column, which holds together a fault
/// that swings both ways.
constexpr std::int32_t either_side = -1;
/// A combination stands for its columns' symptoms, which take two axes each.
constexpr float combination_weight = 3;

float square(float value) { return value * value; }

/// The square lets the few plain symptoms of a row outweigh its many faint ones.
float weight_of(const Symptom& symptom) {
  // A gap has one axis, and is to count as much as a high value does on its two.
  const float stretch = symptom.kind == Symptom::missing ? std::numbers::sqrt2_v<float> : 1;
  return stretch * square(borne_out(symptom) + symptom.distance);
}

bool has_side(std::int32_t kind) { return kind == Symptom::low || kind == Symptom::high; }

struct SymptomAxis {
  std::size_t column;  ///< A position among those that count.
  std::int32_t kind;
  float energy;  ///< The sum of the squares along it.
};

/// Those that hold the most evidence.
std::vector<SymptomAxis> symptom_axes(std::span<const std::span<const Symptom>> columns,
                                      const Matrix<float>& weights, bool sides) {
  std::vector<SymptomAxis> axes;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::vector<float> energies(Symptom::first_value);
    for (std::size_t outlier = 0; outlier < weights.columns(); ++outlier) {
      const auto kind = static_cast<std::size_t>(columns[column][outlier].kind);
      energies.resize(std::max(energies.size(), kind + 1));
      energies[kind] += square(weights(column, outlier));
    }
    axes.push_back({column, either_side, energies[Symptom::low] + energies[Symptom::high]});
    for (const std::int32_t kind : count_to(energies.size())) {
      if (sides || !has_side(kind)) axes.push_back({column, kind, energies[kind]});
    }
  }
  std::erase_if(
      axes, [](const SymptomAxis& axis) { return axis.energy < square(square(plain_strength)); });
  std::ranges::stable_sort(axes, std::greater(), &SymptomAxis::energy);
  axes.resize(std::min(axes.size(), most_symptom_axes));
  return axes;
}

/// The length of a row's symptoms but for its two heaviest.
float further_symptoms(const Matrix<float>& weights, std::size_t outlier) {
  float sum = 0, first = 0, second = 0;
  for (std::size_t column = 0; column < weights.rows(); ++column) {
    const float weight = square(weights(column, outlier));
    sum += std::min(second, weight);
    second = std::max(second, std::min(first, weight));
    first = std::max(first, weight);
  }
  return std::sqrt(sum);
}

}  // namespace

Fingerprints make_fingerprints(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                               std::span<const Combination> combinations, bool sides) {
  const std::size_t outliers = symptoms.cells.columns();
  std::vector<std::span<const Symptom>> counted(columns.size());
  Matrix<float> weights(columns.size(), outliers);
  parallel_for(columns.size(), [&](std::size_t k) {
    counted[k] = symptoms.in(columns[k]);
    std::ranges::transform(counted[k], weights.row(k).begin(), weight_of);
  });
  const std::vector<SymptomAxis> axes = symptom_axes(counted, weights, sides);
  // Whatever found it, evidence in the same columns shares an axis.
  std::map<std::vector<ColumnNumber>, std::size_t> shared;
  std::vector<std::size_t> slots;
  for (const Combination& each : combinations)
    slots.push_back(shared.try_emplace(each.columns, axes.size() + shared.size()).first->second);

  Fingerprints prints{{outliers, axes.size() + shared.size() + 1}, std::vector<float>(outliers)};
  parallel_blocks(outliers, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t outlier = begin; outlier < end; ++outlier) {
      const std::span<float> print = prints.directions.row(outlier);
      for (std::size_t k = 0; k < axes.size(); ++k) {
        const std::int32_t kind = counted[axes[k].column][outlier].kind;
        const bool along = axes[k].kind == either_side ? has_side(kind) : axes[k].kind == kind;
        print[k] = along ? weights(axes[k].column, outlier) : 0;
      }
      // Where a row is odd in many columns, some clause always fits it, and tells little of its
      // cause.
      const float discount = 2 * further_symptoms(weights, outlier);
      float strongest = 0;
      for (std::size_t k = 0; k < combinations.size(); ++k) {
        const float weight = combination_weight * square(combinations[k].strengths[outlier]);
        print[slots[k]] = std::max(print[slots[k]], weight - discount);
        strongest = std::max(strongest, weight);
      }
      // Rows of which nothing speaks plainly are alike in that.
      print.back() = std::max(square(plain_strength) - strongest, 1e-3F);
      const float length =
          std::sqrt(std::inner_product(print.begin(), print.end(), print.begin(), 0.0F));
      for (float& cell : print) cell /= length;
      prints.lengths[outlier] = length;
    }
  });
  return prints;
}

std::vector<bool> have_evidence(const Fingerprints& prints, const Grouping& groups) {
  std::vector<bool> have;
  for (const Indices& members : groups.members()) {
    const auto plain = std::ranges::count_if(
        members, [&](std::int32_t member) { return prints.directions.row(member).back() < 0.5F; });
    have.push_back(2 * plain > std::ssize(members));
  }
  return have;
}

}  // namespace lpexplain
