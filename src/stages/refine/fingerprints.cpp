#include "stages/refine/fingerprints.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "base/threads.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_symptom_axes = 192;
/// Of a symptom's weight, this much also goes to its column on either side. That holds together a
/// fault that swings both ways, unless it is odd in nothing else.
#define either_side float(KNOB("UNS", 0.25))
constexpr std::int32_t any_side = -1;

/// Squares let the few plain signs of a row outweigh its many faint ones.
float weight_of(float strength) {
  return KNOB("PW", 2) == 2 ? strength * strength : std::pow(strength, float(KNOB("PW", 2)));
}

/// How rare the value is, as far as the other outliers bear it out.
float strength_of(const Symptom& symptom) {
  return std::min(log_contrast(float(KNOB("RQ", 0.25)), symptom.share), float(KNOB("G", 2)) * symptom.contrast) + float(KNOB("DW", 1)) * symptom.distance;
}

struct SymptomAxis {
  ColumnNumber column;
  std::int32_t kind;
  float energy = 0;

  [[nodiscard]] float weight(const Symptom& symptom, bool sides) const {
    const bool has_side = symptom.kind == Symptom::low || symptom.kind == Symptom::high;
    const float share = kind == any_side       ? (has_side ? either_side : 0)
                        : symptom.kind == kind ? 1
                                               : 0;
    return (sides || kind != any_side ? share : share / either_side) *
           weight_of(strength_of(symptom));
  }
};

/// Those that hold the most evidence.
std::vector<SymptomAxis> symptom_axes(const Symptoms& symptoms,
                                      std::span<const ColumnNumber> columns, bool sides) {
  std::vector<SymptomAxis> axes;
  for (const ColumnNumber column : columns) {
    std::vector<float> energies;
    for (const Symptom& symptom : symptoms.in(column)) {
      if (std::cmp_less_equal(energies.size(), symptom.kind)) energies.resize(symptom.kind + 1);
      const float weight = weight_of(strength_of(symptom));
      energies[symptom.kind] += weight * weight;
    }
    energies.resize(std::max<std::size_t>(energies.size(), Symptom::first_value));
    axes.push_back({column, any_side, energies[Symptom::low] + energies[Symptom::high]});
    if (!sides) energies[Symptom::low] = energies[Symptom::high] = 0;
    for (const std::int32_t kind : count_to(energies.size()))
      axes.push_back({column, kind, energies[kind]});
  }
  std::erase_if(axes, [](const SymptomAxis& axis) {
    return axis.energy < weight_of(weight_of(plain_strength));
  });
  std::ranges::stable_sort(axes, std::greater(), &SymptomAxis::energy);
  axes.resize(std::min(axes.size(), most_symptom_axes));
  return axes;
}

}  // namespace

Matrix<float> make_fingerprints(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                                std::span<const Combination> combinations, bool sides) {
  const std::vector<SymptomAxis> axes = symptom_axes(symptoms, columns, sides);
  std::vector<std::span<const Symptom>> along(axes.size());
  std::ranges::transform(axes, along.begin(),
                         [&](const SymptomAxis& axis) { return symptoms.in(axis.column); });
  // Whatever found it, evidence in the same columns shares an axis.
  std::map<std::vector<ColumnNumber>, std::size_t> shared;
  std::vector<std::size_t> slots;
  for (const Combination& each : combinations)
    slots.push_back(shared.try_emplace(each.columns, axes.size() + shared.size()).first->second);

  Matrix<float> prints(symptoms.cells.columns(), axes.size() + shared.size() + 1);
  parallel_blocks(prints.rows(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t outlier = begin; outlier < end; ++outlier) {
      const std::span<float> print = prints.row(outlier);
      for (std::size_t k = 0; k < axes.size(); ++k)
        print[k] = axes[k].weight(along[k][outlier], sides);
      float strongest = 0;
      for (std::size_t k = 0; k < combinations.size(); ++k) {
        const float weight = float(KNOB("CW", 2)) * weight_of(combinations[k].strengths[outlier]);
        print[slots[k]] = std::max(print[slots[k]], weight);
        strongest = std::max(strongest, weight);
      }
      print.back() = std::max(float(KNOB("CW", 2)) * weight_of(plain_strength) - strongest, 0.0F);
      const float length =
          std::sqrt(std::inner_product(print.begin(), print.end(), print.begin(), 0.0F));
      for (float& cell : print) cell /= length;
    }
  });
  return prints;
}

}  // namespace lpexplain
