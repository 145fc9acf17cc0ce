#include "tasks/devices/self_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cpu/cpu_backend.hpp"
#include "lpexplain/error.hpp"
#include "model/pair_scorer.hpp"
#include "model/scores.hpp"
#include "runtime/random.hpp"
#include "stages/match/match.hpp"

namespace lpexplain {
namespace {

constexpr float self_check_tolerance = 1e-4F;

/// A little of the main kernels, each on inputs that do not depend on another's rounding.
std::map<std::string_view, Matrix<float>> small_job(Backend& backend) {
  const Context silent;
  const Engine engine{backend, silent};
  RandomStream random(0, Purpose::self_check, 0);
  Matrix<float> cells(9, 45);
  for (float& cell : cells.cells()) cell = random.unit();
  const auto matrix = engine.upload(cells);
  std::map<std::string_view, Matrix<float>> results;

  results["forests"] =
      engine.download(score_pairs(engine, {.trees = 2, .sample = 40}, cells, cells));

  const Scores scores(engine, matrix, ScoreOptions().top_pairs);
  results["sums"] = scores.totals({{0, 1, 0, 1, 1, 2, 0, 2, 2}, 3});

  const auto vectors = engine.upload(transpose(cells));
  const Similarity similarity =
      match_outliers(engine, {}, scores.top_pairs(), count_to(45), vectors);
  results["matchings"] = engine.download(similarity.matrix);

  const auto paths = engine.matrix<std::int32_t>(12, 35);
  const auto counts = engine.matrix(9, 9);
  backend.walk({matrix.first_columns(9), 2, 1, 0, 3, paths, counts});
  results["walks"] = engine.download(counts);
  return results;
}

}  // namespace

void self_check(Backend& backend) {
  const auto found = small_job(backend);
  for (const auto& [part, expected] : small_job(*cpu::make_backend())) {
    const auto close = [](float a, float b) { return std::abs(a - b) <= self_check_tolerance; };
    if (!std::ranges::equal(found.at(part).cells(), expected.cells(), close)) {
      throw DeviceError(
          fmt::format("it failed its self-check: its {} differ from the CPU's", part));
    }
  }
}

}  // namespace lpexplain
