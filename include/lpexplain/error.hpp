#pragma once

#include <stdexcept>

namespace lpexplain {

/// The table or an option cannot be used. The message names the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The GPU that was asked for cannot do the work.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// `Context::should_stop` returned true.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("stopped on request") {}
};

}  // namespace lpexplain
