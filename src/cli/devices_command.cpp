#include "cli/devices_command.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "lpexplain/devices.hpp"
#include "lpexplain/output.hpp"

namespace lpexplain::cli {

void add_devices_command(CLI::App& app, Console& console) {
  app.add_subcommand("devices", "List what can be used, and why not")->callback([&console] {
    for (const DeviceReport& device : list_devices(console.context())) {
      fmt::print("{:<7} {:<11} {}\n", device.id, device.usable ? "usable" : "not usable",
                 terminal_text(device.detail));
    }
  });
}

}  // namespace lpexplain::cli
