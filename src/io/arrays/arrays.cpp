#include "io/arrays/arrays.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/ascii.hpp"
#include "base/half_float.hpp"
#include "io/cells/cell.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// Converts `count` elements that lie `step` elements apart.
using Widener = void (*)(const char* from, std::size_t step, std::size_t count, bool swapped,
                         double* to);

template <class T>
void widen(const char* from, std::size_t step, std::size_t count, bool swapped, double* to) {
  for (std::size_t k = 0; k < count; ++k) {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), from + k * step * sizeof(T), sizeof(T));
    if (swapped) std::reverse(bytes.begin(), bytes.end());
    to[k] = static_cast<double>(std::bit_cast<T>(bytes));
  }
}

Widener widener_for(Element element) {
  using Family = std::array<Widener, 4>;  // For 1, 2, 4 and 8 bytes.
  constexpr Family floats = {nullptr, widen<HalfFloat>, widen<float>, widen<double>};
  constexpr Family integers = {widen<std::int8_t>, widen<std::int16_t>, widen<std::int32_t>,
                               widen<std::int64_t>};
  constexpr Family naturals = {widen<std::uint8_t>, widen<std::uint16_t>, widen<std::uint32_t>,
                               widen<std::uint64_t>};
  const Family& family = element.family == 'f'   ? floats
                         : element.family == 'i' ? integers
                                                 : naturals;
  const bool known = std::has_single_bit(element.size) && element.size <= 8;
  const Widener widener = known ? family[std::countr_zero(element.size)] : nullptr;
  if (widener == nullptr)
    refuse("numbers of {} bytes cannot be read; save them as float64", element.size);
  return widener;
}

void check_whole(const Array& array) {
  widener_for(array.element);
  if (array.rows == 0 || array.columns == 0) refuse("its array is empty");
  const std::uint64_t elements = (array.bytes.size() - array.offset) / array.element.size;
  if (array.rows > elements / array.columns) {
    refuse("it is cut off: it is too short for an array of {} by {}", array.rows, array.columns);
  }
}

/// Writes `count` rows from `first` on to `to`, column by column.
void read_rows(const Array& array, std::uint64_t first, std::size_t count, std::string& buffer,
               double* to) {
  const Widener widener = widener_for(array.element);
  const auto elements = [&](std::uint64_t start, std::size_t length) {
    return array.bytes
        .read(array.offset + start * array.element.size, length * array.element.size, buffer)
        .data();
  };
  const char* const rows =
      array.by_column ? nullptr : elements(first * array.columns, count * array.columns);
  for (std::size_t column = 0; column < array.columns; ++column) {
    const char* const from = array.by_column ? elements(column * array.rows + first, count)
                                             : rows + column * array.element.size;
    widener(from, array.by_column ? 1 : array.columns, count, array.element.swapped,
            to + column * count);
  }
}

class ArraySource final : public Source {
 public:
  ArraySource(Array values, std::optional<Array> labels)
      : values_(std::move(values)), labels_(std::move(labels)) {
    constexpr std::size_t cells_per_block = std::size_t{1} << 15;
    constexpr std::size_t fewest_rows = 16;
    block_rows_ = std::max<std::size_t>(fewest_rows, cells_per_block / values_.columns);
    std::vector<std::string> names(values_.columns);
    if (labels_) names.push_back(info.label_column = "y");
    info.columns = name_columns(names);
    info.blocks = (values_.rows + block_rows_ - 1) / block_rows_;
  }

  void read(std::size_t index, Block& block) const override {
    const std::uint64_t first = index * block_rows_;
    block.rows = std::min<std::uint64_t>(block_rows_, values_.rows - first);
    block.columns = info.columns.size();
    block.numbers.resize(block.rows * block.columns);
    read_rows(values_, first, block.rows, block.buffer, block.numbers.data());
    if (labels_) {
      read_rows(*labels_, first, block.rows, block.buffer,
                &block.numbers[values_.columns * block.rows]);
    }
  }

 private:
  Array values_;
  std::optional<Array> labels_;
  std::size_t block_rows_;
};

}  // namespace

std::unique_ptr<Source> open_arrays(std::span<const ArrayEntry> entries, const std::string& wanted,
                                    const std::function<Array(std::size_t)>& load) {
  const auto find = [&](std::string_view name) {
    std::optional<std::size_t> found;
    for (std::size_t k = 0; k < entries.size(); ++k) {
      if (entries[k].name == name || (!found && same_letters(entries[k].name, name))) found = k;
    }
    return found;
  };
  std::vector<std::string> names;
  std::vector<std::size_t> matrices;
  for (const ArrayEntry& entry : entries) {
    if (entry.rows > 1 && entry.columns > 1) matrices.push_back(names.size());
    names.push_back(cite(entry.name));
  }
  std::optional<std::size_t> values = find(wanted.empty() ? "X" : wanted);
  if (!values && wanted.empty() && matrices.size() == 1) values = matrices.front();
  if (entries.empty()) refuse("it holds no array");
  if (!values) {
    refuse("it has no array {}; give --sheet one of {}", cite(wanted.empty() ? "X" : wanted),
           listed(names));
  }
  const ArrayEntry& table = entries[*values];
  if (table.rows == 0) refuse("{} is empty, or no full matrix of real numbers", names[*values]);
  const auto fits = [&](std::size_t entry) {
    const auto [shorter, longer] = std::minmax(entries[entry].rows, entries[entry].columns);
    return shorter == 1 && longer == table.rows;
  };
  // X_test goes with y_test, and failing that with a y of its length, if no other table might.
  const bool has_suffix = table.name.size() > 1 && to_lower(table.name[0]) == 'x';
  const std::size_t none = entries.size(), plain = find("y").value_or(none);
  const bool plain_serves = plain != none && (!has_suffix || (!find("X") && fits(plain)));
  const std::size_t y = (has_suffix ? find("y" + table.name.substr(1)) : std::nullopt)
                            .value_or(plain_serves ? plain : none);

  Array array = load(*values);
  if (y == *values) return open_arrays(std::move(array));
  if (y != none && fits(y)) return open_arrays(std::move(array), load(y));
  std::unique_ptr<Source> source = open_arrays(std::move(array));
  if (y == none) {
    for (const char* name : {"label", "labels", "target"}) {
      if (const auto other = find(name); other && other != values && fits(*other)) {
        source->info.notes.push_back(
            {Note::Level::warning,
             fmt::format("Array {} is not read. Labels are read from an array named y.",
                         names[*other])});
      }
    }
    return source;
  }
  const ArrayEntry& unfit = entries[y];
  source->info.label_fault =
      unfit.rows == 0 ? fmt::format("its labels {} are empty, or no real numbers", names[y])
                      : fmt::format("its labels {} are {} by {}, but its table has {} rows",
                                    names[y], unfit.rows, unfit.columns, table.rows);
  return source;
}

std::unique_ptr<Source> open_arrays(Array values, std::optional<Array> labels) {
  check_columns(values.columns);
  check_whole(values);
  if (labels) {
    check_whole(*labels);
    if (labels->rows == 1) std::swap(labels->rows, labels->columns);
    if (labels->rows != values.rows || labels->columns != 1) refuse("its labels are corrupt");
  }
  return std::make_unique<ArraySource>(std::move(values), std::move(labels));
}

}  // namespace lpexplain::io
