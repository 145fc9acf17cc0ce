#pragma once

#include <functional>
#include <string_view>

namespace lpexplain {

/// Where the heavy operations run.
struct Device {
  enum class Kind {
    automatic,  ///< The GPU when the work repays its start-up; the CPU if the GPU fails.
    cpu,
    cuda,  ///< A GPU, or a DeviceError.
  };
  Kind kind = Kind::automatic;
  int index = 0;  ///< Which GPU.
  /// Kind::automatic tries the GPU for work that would take the CPU about this long, or longer.
  double least_cpu_seconds = 1;
};

/// Reads "auto", "cpu", "cuda" or "cuda:N". Throws InputError on anything else.
Device parse_device(std::string_view text);

/// The machine to use, and the caller's hooks. Each hook may be empty, and is only ever called on
/// the thread that called the library.
struct Context {
  Device device;
  int threads = 0;  ///< 0 uses every core.
  /// A stage has come this far, from 0 to 1.
  std::function<void(std::string_view stage, double fraction)> on_progress;
  /// A stage has ended.
  std::function<void(std::string_view stage, double seconds)> on_timing;
  /// Something about the run, not the result, such as a fall back to the CPU.
  std::function<void(std::string_view message)> on_notice;
  /// Polled between slices of work. True ends the call with Cancelled.
  std::function<bool()> should_stop;
};

}  // namespace lpexplain
