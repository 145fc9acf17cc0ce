#include "io/arrow/temporal.hpp"

#include <cctz/time_zone.h>

#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

cctz::time_zone zone_named(std::string_view name) {
  const bool is_offset = name.starts_with('+') || name.starts_with('-');
  // cctz would take these for the path of any file.
  const bool is_path =
      !is_offset && (name.starts_with('/') || name.find_first_of(".:") != name.npos);
  cctz::time_zone zone;
  if (is_path || !cctz::load_time_zone(
                     is_offset ? fmt::format("Fixed/UTC{}:00", name) : std::string(name), &zone))
    refuse("its time zone {} is not in this system's tzdata", cite(name));
  return zone;
}

Cells wall_clock_cells(const ArrowBuffers& buffers, std::int64_t per_second, cctz::time_zone zone) {
  return element_cells<std::int64_t>(buffers.elements(8), [per_second, zone](std::int64_t ticks) {
    const std::int64_t seconds = ticks / per_second - (ticks % per_second < 0 ? 1 : 0);
    const int ahead = zone.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(seconds))).offset;
    std::int64_t local = 0;
    if (__builtin_add_overflow(ticks, ahead * per_second, &local)) local = ticks;
    return days_in_ticks(local, per_second);
  });
}

/// In seconds. A month has 30 days, as in SQL.
Cells interval_cells(const ArrowBuffers& buffers, char kind) {
  constexpr double day = 86'400, month = 30 * day;
  struct DayTime {
    std::int32_t days, milliseconds;
  };
  struct MonthDayNano {
    std::int32_t months, days;
    std::int64_t nanoseconds;
  };
  if (kind == 'M') {
    return element_cells<std::int32_t>(buffers.elements(4),
                                       [](std::int32_t months) { return months * month; });
  }
  if (kind == 'D') {
    return element_cells<DayTime>(buffers.elements(sizeof(DayTime)), [](DayTime span) {
      return span.days * day + span.milliseconds / 1e3;
    });
  }
  return element_cells<MonthDayNano>(buffers.elements(sizeof(MonthDayNano)), [](MonthDayNano span) {
    return span.months * month + span.days * day + static_cast<double>(span.nanoseconds) / 1e9;
  });
}

}  // namespace

FrameColumn temporal_column(const ArrowBuffers& buffers, std::string_view format) {
  const char kind = format.at(1), unit = format.at(2);
  const ColumnOrigin durations{.numbers = ColumnOrigin::Numbers::durations};
  if (kind == 'i') return {"", CellType::number, interval_cells(buffers, unit), durations};
  if (unit == 'D') return {"", CellType::date, element_cells<std::int32_t>(buffers.elements(4))};
  const std::int64_t per_second = unit == 's'   ? 1
                                  : unit == 'm' ? 1000
                                  : unit == 'u' ? 1'000'000
                                                : 1'000'000'000;
  if (const auto zone = format.substr(format.find(':') + 1); kind == 's' && !zone.empty())
    return {"",
            CellType::date,
            wall_clock_cells(buffers, per_second, zone_named(zone)),
            {.zone = std::string(zone)}};
  const CellType type = kind == 't'   ? CellType::time
                        : kind == 'D' ? CellType::number
                                      : CellType::date;
  const std::ptrdiff_t size = kind == 't' && per_second <= 1000 ? 4 : 8;
  return {"", type, tick_cells(buffers.elements(size), size, per_second, type),
          kind == 'D' ? durations : ColumnOrigin()};
}

}  // namespace lpexplain::io
