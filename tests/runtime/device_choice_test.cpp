#include "runtime/device_choice.hpp"

#include <gmock/gmock.h>

#include <string>

#include "cpu/cpu_backend.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain::test {
namespace {

/// What happens, in order, to work of so many core seconds. The first `failures` runs fail.
std::string events_of(Device device, double core_seconds, int threads, int failures = 0) {
  std::string events;
  const Context context{
      .device = device, .threads = threads, .on_notice = [&](std::string_view notice) {
        events.append("(").append(notice).append(") ");
      }};
  const auto open = [&](int index) {
    events += gpu_id(index) + " ";
    return cpu::make_backend();
  };
  run_on_chosen_device(context, core_seconds, open, [&](Backend&) {
    if (failures-- > 0) throw DeviceError("it is full");
    events += "done";
  });
  return events;
}

TEST(DeviceChoice, AutoOpensTheGpuForASecondOfWorkOnAllThreads) {
  EXPECT_EQ(events_of({}, 1.9, 2), "done");
  EXPECT_EQ(events_of({}, 2, 2), "cuda:0 done");
  EXPECT_EQ(events_of({}, 1.9, 1), "cuda:0 done");
}

TEST(DeviceChoice, ANamedDeviceIsTakenWhateverTheWork) {
  EXPECT_EQ(events_of(parse_device("cpu"), 1e6, 1), "done");
  EXPECT_EQ(events_of(parse_device("cuda:3"), 0, 1), "cuda:3 done");
}

TEST(DeviceChoice, OnlyAutoStartsAgainOnTheCpu) {
  EXPECT_EQ(events_of({}, 9, 1, 1),
            "cuda:0 (running on the CPU, as cuda:0 cannot be used: it is full) done");
  EXPECT_THROW(events_of(parse_device("cuda"), 9, 1, 1), DeviceError);
}

}  // namespace
}  // namespace lpexplain::test
