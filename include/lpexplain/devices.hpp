#pragma once

#include <string>
#include <vector>

#include "lpexplain/context.hpp"

namespace lpexplain {

struct DeviceReport {
  std::string id;  ///< As `parse_device` takes it.
  bool usable = false;
  std::string detail;  ///< What it is, or why it cannot be used.
};

/// The CPU, and each GPU after its self-check. With no GPU to be found, one entry says why.
std::vector<DeviceReport> list_devices(const Context& context = {});

}  // namespace lpexplain
