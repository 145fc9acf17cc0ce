#include "pipeline/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "jobs.hpp"
#include "support/lists.hpp"

namespace lpexplain {
namespace {

/// The least of the machine's memory, the process's limits and its container's.
double host_memory() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0)
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  double container = 0;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> container) bytes = std::min(bytes, container);
  return bytes;
}

}  // namespace

void require_forest(std::size_t trees, std::size_t sample) {
  require_within<std::size_t>("trees", trees, 1, 100'000);
  require_within<std::size_t>("sample", sample, 2, largest_sample);
}

std::vector<RowNumber> checked_rows(const Outliers& outliers, RowNumber table_rows) {
  std::vector<RowNumber> rows = sorted_distinct(outliers.rows);
  if (table_rows == 0) throw InputError("the table has no rows");
  if (!rows.empty() && (rows.front() < 0 || rows.back() >= table_rows)) {
    throw InputError(fmt::format("there is no row {}: the table's rows are 0 to {}",
                                 rows.front() < 0 ? rows.front() : rows.back(), table_rows - 1));
  }
  if (std::ssize(rows) == table_rows) {
    throw InputError(
        fmt::format("all {} rows are outliers (chosen by {}), so there are no ordinary rows to "
                    "compare them with",
                    table_rows, outliers.rule));
  }
  return rows;
}

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  constexpr double surely_there = 64e6;
  if (bytes <= surely_there) return;
  if (const double available = host_memory(); bytes > available) {
    throw InputError(fmt::format("{} would need {:.1f} GB of memory, and there is {:.1f} GB: {}",
                                 what, bytes / 1e9, available / 1e9, remedy));
  }
}

}  // namespace lpexplain
