// Prints pumps.csv: two months of made-up hourly readings from a water pump, with three faults.
//
//   build/release/examples/make_pumps > examples/pumps.csv

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <numbers>
#include <string>

#include "runtime/random.hpp"
#include "tasks/generate/shapes.hpp"

namespace {

using lpexplain::RandomStream;

constexpr int hours = 1464;

struct Reading {
  double speed;
  double flow;
  double pressure;
  double bearing_temperature;
  double vibration;
  double voltage;
  double water_temperature;
  double oil_level;
};

double normal(RandomStream& random, double mean, double deviation) {
  return mean + deviation * lpexplain::normal_point(random)[0];
}

Reading healthy_reading(int hour, RandomStream& random) {
  const double speed = 900 + 900.0 * random.unit();
  const double vibration = normal(random, 2.4, 0.35);
  const double daylight = std::sin(2 * std::numbers::pi * (hour - 9) / 24);
  return {.speed = speed,
          .flow = normal(random, 0.06 * speed, 2),
          .pressure = normal(random, 4.2, 0.15),
          .bearing_temperature = normal(random, 46 + 3 * vibration, 3),
          .vibration = vibration,
          .voltage = normal(random, 400, 3.5),
          .water_temperature = normal(random, 11 + 1.2 * daylight, 0.8),
          .oil_level = 70 + 16.0 * random.unit()};
}

// Gives whether the pump has a fault at this hour.
bool plant_fault(int hour, Reading& reading, RandomStream& random) {
  if (hour >= 1180 && hour < 1210) {  // A worn bearing: two columns are high.
    reading.bearing_temperature = normal(random, 69, 2);
    reading.vibration = normal(random, 4.1, 0.2);
    return true;
  }
  if (hour >= 520 && hour < 544) {  // A clogged inlet: only the combination is odd.
    reading.speed = normal(random, 1690, 35);
    reading.flow = normal(random, 62, 2);
    return true;
  }
  if (hour % 97 == 41) {  // A sag in the supply: one column is low.
    reading.voltage = normal(random, 368, 5);
    return true;
  }
  return false;
}

std::string timestamp(int hour) {
  using namespace std::chrono;
  const year_month_day date(sys_days(2026y / March / 1) + days(hour / 24));
  return fmt::format("{}-{:02}-{:02} {:02}:00", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, hour % 24);
}

}  // namespace

int main() {
  constexpr std::array shifts = {"night", "early", "late"};
  fmt::print(
      "reading_id,timestamp,shift,speed_rpm,flow_m3h,pressure_bar,bearing_temp_c,vibration_mm_s,"
      "supply_volts,water_temp_c,oil_level_pct,outlier\n");
  for (int hour = 0; hour < hours; ++hour) {
    RandomStream random(0, lpexplain::Purpose::generated_table, hour);
    Reading reading = healthy_reading(hour, random);
    const bool faulty = plant_fault(hour, reading, random);
    fmt::print("R{},{},{},{:.0f},{:.1f},{:.2f},{:.1f},{:.2f},{:.1f},{:.1f},{:.1f},{:d}\n",
               10001 + hour, timestamp(hour), shifts[hour % 24 / 8], reading.speed, reading.flow,
               reading.pressure, reading.bearing_temperature, reading.vibration, reading.voltage,
               reading.water_temperature, reading.oil_level, faulty);
  }
}
