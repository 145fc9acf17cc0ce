#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "lpexplain/context.hpp"

namespace lpexplain {

/// Throws Cancelled if the caller has asked to stop. Call it on the caller's thread only.
void check_stop(const Context& context);

/// Tells the caller how far one stage has come and how long it took, and lets the caller stop it.
class Progress {
 public:
  Progress(const Context& context, std::string_view stage);

  void reach(double fraction) const;
  void finish() const;
  /// For a stage that was timed elsewhere.
  void finish(double seconds) const;
  /// The hooks for `count` of the stage's `total` items from `first` on, whose work tells its own
  /// progress from 0 to 1.
  [[nodiscard]] Context part(std::size_t first, std::size_t count, std::size_t total) const;

 private:
  const Context& context_;
  std::string_view stage_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace lpexplain
