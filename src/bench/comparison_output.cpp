#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "lpexplain/bench.hpp"
#include "lpexplain/output.hpp"

namespace lpexplain {
namespace {

std::string stage_line(const StageTimes& times) {
  std::string line = fmt::format("{:<8} {:>10.2f}", times.stage, 1e3 * times.cpu_seconds);
  if (const auto& gpu = times.gpu_seconds) {
    line += fmt::format(" {:>10.2f} {:>8.2f}x", 1e3 * *gpu, times.cpu_seconds / *gpu);
  }
  if (const auto& difference = times.difference) {
    line += fmt::format("  {}: {} is {:.2g} (limit {:g})", difference->agrees() ? "yes" : "NO",
                        difference->measure, difference->value, difference->tolerance);
  }
  return line + "\n";
}

nlohmann::ordered_json device_json(const DeviceReport& device) {
  return {{"id", device.id}, {"usable", device.usable}, {"detail", device.detail}};
}

nlohmann::ordered_json stage_json(const StageTimes& times) {
  nlohmann::ordered_json stage{{"stage", times.stage},   {"cpu_seconds", times.cpu_seconds},
                               {"gpu_seconds", nullptr}, {"speedup", nullptr},
                               {"agree", nullptr},       {"difference", nullptr}};
  if (const auto& gpu = times.gpu_seconds) {
    stage["gpu_seconds"] = *gpu;
    stage["speedup"] = times.cpu_seconds / *gpu;
  }
  if (const auto& gap = times.difference) {
    stage["agree"] = gap->agrees();
    stage["difference"] = {
        {"measure", gap->measure}, {"value", gap->value}, {"tolerance", gap->tolerance}};
  }
  return stage;
}

}  // namespace

std::string to_text(const DeviceComparison& comparison) {
  const std::optional<bool> agree = comparison.agree();
  std::string text = fmt::format(
      "{} rows, {} columns, {} outliers. The median of {} warm run{}.\ncpu: {}\n{}: {}{}\n\n{:<8} "
      "{:>10}",
      comparison.rows, comparison.features, comparison.outliers, comparison.repeats,
      comparison.repeats == 1 ? "" : "s", comparison.cpu.detail, comparison.gpu.id,
      agree ? "" : "not measured, as ", terminal_text(comparison.gpu.detail), "stage", "CPU ms");
  text += agree ? fmt::format(" {:>10} {:>9}  agree\n", "GPU ms", "speed-up") : "\n";
  for (const StageTimes& times : comparison.stages) text += stage_line(times);
  if (agree) {
    text += fmt::format("\nThe two {}. With --device auto, the total is {:.2f} ms.\n",
                        *agree ? "agree" : "DO NOT agree", 1e3 * comparison.automatic_seconds);
  }
  return text;
}

std::string to_json(const DeviceComparison& comparison) {
  nlohmann::ordered_json json{{"format", "lpexplain-bench"},
                              {"version", 1},
                              {"rows", comparison.rows},
                              {"features", comparison.features},
                              {"outliers", comparison.outliers},
                              {"repeats", comparison.repeats},
                              {"cpu", device_json(comparison.cpu)},
                              {"gpu", device_json(comparison.gpu)},
                              {"agree", nullptr},
                              {"auto_seconds", comparison.automatic_seconds}};
  if (const auto agree = comparison.agree()) json["agree"] = *agree;
  for (const StageTimes& times : comparison.stages) json["stages"].push_back(stage_json(times));
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace lpexplain
