// Prints pumps.csv: two months of made-up hourly readings from a water pump. README.md lists what
// is planted in it.
//
//   build/release/examples/make_pumps > examples/pumps.csv

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <numbers>
#include <string>
#include <string_view>

#include "runtime/random.hpp"
#include "tasks/generate/shapes.hpp"

namespace {

using lpexplain::RandomStream;

constexpr int hours = 1464;
constexpr int first_of_april = 744;

struct Reading {
  std::string_view shift;
  std::string_view intake;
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

// In April more water comes from the lake, which is warmer, and the late shift lets the oil run
// low.
Reading usual_reading(int hour, RandomStream& random) {
  const bool in_april = hour >= first_of_april;
  const std::string_view shift = std::array{"night", "early", "late"}[hour % 24 / 8];
  const double draw = random.unit();
  const std::string_view intake = draw < 0.05                     ? "river"
                                  : draw < (in_april ? 0.6 : 0.2) ? "lake"
                                                                  : "well";
  const double speed = 500 + 1300.0 * random.unit();
  const double flow = normal(random, 0.06 * speed, 2);
  const double pressure = 5.5 * std::pow(flow / 60, -0.7) * std::exp(normal(random, 0, 0.27));
  const double vibration = normal(random, 2.4, 0.35);
  return {.shift = shift,
          .intake = intake,
          .speed = speed,
          .flow = std::round(10 * flow) / 10,  // As printed, so that the law holds in the file.
          .pressure = std::round(100 * pressure) / 100,
          .bearing_temperature = normal(random, 46 + 3 * vibration, 3),
          .vibration = vibration,
          .voltage = normal(random, 400, 3.5),
          .water_temperature = normal(random, intake == "lake" ? 14 : 10, 0.8),
          .oil_level = (in_april && shift == "late" ? 58 : 70) + 16.0 * random.unit()};
}

// Gives whether the pump has a fault at this hour.
bool plant_fault(int hour, Reading& reading, RandomStream& random) {
  bool faulty = reading.flow * reading.pressure >= 600;             // An overload: a law.
  faulty |= reading.intake == "river" && reading.shift == "night";  // Nobody rakes the screen.
  if (hour >= 1180 && hour < 1208) {                                // A worn bearing: an episode.
    reading.bearing_temperature = normal(random, 69, 2);
    reading.vibration = normal(random, 4.1, 0.2);
    faulty = true;
  } else if (hour % 97 == 41) {  // A sag in the supply: one column.
    reading.voltage = normal(random, 368, 5);
    faulty = true;
  }
  return faulty;
}

// Mistakes in writing a reading down, which the label does not mark.
void plant_slip(int hour, Reading& reading) {
  if (hour == 212) reading.water_temperature *= 10;
  if (hour == 655) reading.oil_level = 0;
  if (hour == 1017) reading.speed /= 2;
}

std::string timestamp(int hour) {
  using namespace std::chrono;
  const year_month_day date(sys_days(2026y / March / 1) + days(hour / 24));
  return fmt::format("{}-{:02}-{:02} {:02}:00", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, hour % 24);
}

}  // namespace

int main() {
  fmt::print(
      "reading_id,timestamp,shift,intake,speed_rpm,flow_m3h,pressure_bar,bearing_temp_c,"
      "vibration_mm_s,supply_volts,water_temp_c,oil_level_pct,outlier\n");
  for (int hour = 0; hour < hours; ++hour) {
    RandomStream random(0, lpexplain::Purpose::generated_table, hour);
    Reading reading = usual_reading(hour, random);
    const bool faulty = plant_fault(hour, reading, random);
    plant_slip(hour, reading);
    fmt::print("R{},{},{},{},{:.0f},{:.1f},{:.2f},{:.1f},{:.2f},{:.1f},{:.1f},{:.1f},{:d}\n",
               10001 + hour, timestamp(hour), reading.shift, reading.intake, reading.speed,
               reading.flow, reading.pressure, reading.bearing_temperature, reading.vibration,
               reading.voltage, reading.water_temperature, reading.oil_level, faulty);
  }
}
