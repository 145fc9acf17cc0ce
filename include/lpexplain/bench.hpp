#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/devices.hpp"
#include "lpexplain/options.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// How far a stage's result on the GPU is from the CPU's.
struct Difference {
  std::string measure;  ///< Such as "largest gap in X".
  double value = 0;
  double tolerance = 0;

  [[nodiscard]] bool agrees() const { return value <= tolerance; }
};

struct StageTimes {
  std::string stage;
  double cpu_seconds = 0;
  std::optional<double> gpu_seconds;
  std::optional<Difference> difference;
};

/// Times are the median of `repeats` runs, after one that warms up and is compared.
struct DeviceComparison {
  RowNumber rows = 0;
  std::size_t features = 0;
  std::size_t outliers = 0;
  std::size_t repeats = 0;
  DeviceReport cpu, gpu;
  std::vector<StageTimes> stages;  ///< The last is "total", with the GPU's start and all transfers.
  double automatic_seconds = 0;    ///< The total under Device::Kind::automatic.

  /// Empty without a GPU.
  [[nodiscard]] std::optional<bool> agree() const;
};

/// Explains a table on the CPU and on the GPU of `context.device`. Without a usable GPU it times
/// the CPU alone, unless that device is Kind::cuda: then it throws DeviceError.
DeviceComparison compare_devices(const Table& table, const Outliers& outliers,
                                 const Options& options, std::size_t repeats,
                                 const Context& context = {});

std::string to_text(const DeviceComparison& comparison);
std::string to_json(const DeviceComparison& comparison);

}  // namespace lpexplain
