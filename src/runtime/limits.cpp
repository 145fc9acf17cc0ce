#include "runtime/limits.hpp"

#include <algorithm>

#include "base/host_memory.hpp"
#include "base/lists.hpp"
#include "jobs.hpp"

namespace lpexplain {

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

std::string memory_shortage(double needed, double free, std::string_view what,
                            std::string_view remedy) {
  const auto size = [](double bytes) {
    return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                       : fmt::format("{:.1f} GB", bytes / 1e9);
  };
  return fmt::format("{} would need {} of memory, and {} are free: {}", what, size(needed),
                     size(free), remedy);
}

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  if (bytes <= surely_free) return;
  if (const auto free = static_cast<double>(free_host_memory()); bytes > free) {
    throw InputError(memory_shortage(bytes, free, what, remedy));
  }
}

}  // namespace lpexplain
