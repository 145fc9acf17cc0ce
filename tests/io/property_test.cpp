#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "io/cells/simd.hpp"
#include "io/formats.hpp"
#include "io/invariants.hpp"
#include "io/reading.hpp"
#include "io/table/reader.hpp"
#include "lpexplain/error.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using Random = std::mt19937_64;

std::string random_from(Random& random, std::string_view letters, std::size_t length) {
  std::string text;
  while (text.size() < length) text += letters[random() % letters.size()];
  return text;
}

/// Up to 19 digits. Some lie exactly between two doubles, which is the hardest case.
std::string random_decimal(Random& random) {
  if (random() % 8 == 0)
    return fmt::format("{}.5", (std::uint64_t{1} << 52) + random() % 1'000'000);
  std::string text = random_from(random, "0123456789", 1 + random() % 19);
  if (random() % 8 != 0) text.insert(random() % (text.size() + 1), ".");
  if (random() % 2 == 0) text += fmt::format("e{:+03}", static_cast<int>(random() % 51) - 25);
  return (random() % 2 == 0 ? "-" : "") + text;
}

TEST(Simd, DecimalsAreThoseOfStrtodToTheBit) {
  constexpr std::size_t count = 60'001;
  Random random(1);
  Strings decimals(count);
  for (std::string& decimal : decimals) decimal = random_decimal(random);
  // By length, so that runs of short numbers take the short paths.
  std::stable_sort(decimals.begin(), decimals.begin() + count / 2,
                   [](auto& a, auto& b) { return a.size() < b.size(); });
  const std::string text = fmt::format("{:24}{}", "", fmt::join(decimals, ","));
  std::vector<std::string_view> cells;
  for (std::size_t at = 24; const std::string& decimal : decimals) {
    cells.emplace_back(&text[at], decimal.size());
    at += decimal.size() + 1;
  }
  for (const io::Simd& set : io::every_simd()) {
    Numbers values(count);
    set.read_decimals(text, cells, 1, std::array{io::DecimalColumn{0, '.', values.data()}});
    for (std::size_t k = 0; k < count; ++k) {
      const bool may_decline = decimals[k].size() > 15 ||
                               decimals[k].find('e') != std::string::npos ||
                               std::string_view(set.name) == "SCALAR";
      if (std::isnan(values[k]) && may_decline) continue;
      ASSERT_EQ(values[k], std::strtod(decimals[k].c_str(), nullptr))
          << set.name << ' ' << decimals[k];
    }
  }
}

TEST(Simd, AColumnOfExponentsIsNotDeclined) {
  const std::string text = fmt::format("{:24}-1.250000000000000000e-03 2.5E+01 1.5e+0x", "");
  const std::string_view all = text;
  const std::vector cells = {all.substr(24, 25), all.substr(50, 7), all.substr(58)};
  Numbers values(cells.size());
  io::simd().read_decimals(text, cells, 1, std::array{io::DecimalColumn{0, '.', values.data()}});
  // Only with fused multiplication can 19 digits be rounded for certain.
  EXPECT_THAT(values, testing::ElementsAre(testing::AnyOf(-1.25e-3, testing::IsNan()), 25,
                                           testing::IsNan()));
}

TEST(Simd, SearchesAgreeWithPlainLoops) {
  Random random(2);
  for (const io::Simd& set : io::every_simd()) {
    for (std::size_t size = 0; size < 200; ++size) {
      std::string text = random_from(random, "1234,\n", size);
      std::vector<std::uint64_t> marks;
      set.find_marks(text, {',', ',', '\n'}, marks);
      for (std::size_t at = 0; at <= size; ++at) {
        ASSERT_EQ((marks[at / 64] >> at % 64) % 2 == 1, text[at] < '0') << set.name;
      }
      ASSERT_EQ(set.count_bytes(text, ','), std::count(text.begin(), text.end(), ','));
      ASSERT_TRUE(set.is_plain_ascii(text));
      ASSERT_FALSE(set.is_plain_ascii(text.insert(size / 2, 1, size % 2 == 0 ? '\0' : '\xC3')));

      Numbers values(size);
      Extreme expected;
      for (double& value : values) {
        value = random() % 50 == 0 ? NAN : static_cast<double>(random() % 40);
        expected.add(-value);
      }
      const Extreme found = set.find_lowest(values, -1);
      ASSERT_EQ(std::tie(found.value, found.next, found.count),
                std::tie(expected.value, expected.next, expected.count));
      ASSERT_EQ(set.find_nan(values, 0),
                std::find_if(values.begin(), values.end(), [](double value) {
                  return std::isnan(value);
                }) - values.begin());
    }
  }
}

/// A table written in a random dialect, and what it holds.
struct Written {
  std::string text;
  Strings ids;
  std::vector<RowNumber> lines;
  std::vector<Numbers> columns;
};

Written write_random_table(Random& random, std::size_t rows) {
  const char delimiter = ",;\t|"[random() % 4];
  const bool decimal_comma = delimiter != ',' && random() % 2 == 0;
  const char* const newline = random() % 2 == 0 ? "\n" : "\r\n";
  const std::size_t awkward_every = random() % 2 == 0 ? 3 : 9000;
  Written table{.text = fmt::format("id{0}a{0}b{0}c{1}", delimiter, newline),
                .columns = {{}, {}, {}}};
  RowNumber line = 2;
  for (std::size_t row = 0; row < rows; ++row, ++line) {
    table.lines.push_back(line);
    std::string& id = table.ids.emplace_back(fmt::format("r{}", row));
    if (random() % awkward_every == 0) {
      id += fmt::format("{}\"\né", delimiter);
      table.text += fmt::format("\"r{}{}\"\"\né\"", row, delimiter);
      ++line;
    } else {
      table.text += id;
    }
    for (Numbers& column : table.columns) {
      const double value = std::ldexp(static_cast<double>(random() % 100'000) - 50'000.1,
                                      static_cast<int>(random() % 60) - 40);
      std::string cell = random() % 20 == 0 ? "" : fmt::format("{}", value);
      column.push_back(cell.empty() ? gap : value);
      if (decimal_comma) std::replace(cell.begin(), cell.end(), '.', ',');
      table.text += delimiter + cell;
    }
    table.text += newline;
  }
  return table;
}

TEST(Property, AnyTableComesBackExactlyAtAnyThreadCount) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Written table = write_random_table(random, seed < 8 ? 12'000 : 5 + random() % 50);
    const Reading reading = read_bytes(table.text, {}, {.threads = 1 + static_cast<int>(seed % 3)});
    ASSERT_EQ(reading.columns, table.columns) << seed;
    for (std::size_t row = 0; row < table.ids.size(); ++row) {
      ASSERT_EQ(reading.labels[row].id, table.ids[row]) << seed;
      ASSERT_EQ(reading.labels[row].line, table.lines[row]) << seed;
    }
  }
}

TEST(Property, ValuesParsedAgainEqualThoseKeptInMemory) {
  Random random(3);
  const std::string text = write_random_table(random, 150'000).text;
  const std::vector<io::Field> fields = {{3}, {1}};
  const auto read_with = [&](std::size_t kept_bytes) {
    io::TableReader reader(io::open_source(io::Bytes(text), {}, {}), {});
    reader.read_through({}, {.kept_bytes = kept_bytes});
    const Matrix<double> fetched =
        reader.fetch({}, fields, std::array<RowNumber, 3>{0, 75'000, 149'999});
    Numbers values(fetched.cells().begin(), fetched.cells().end());
    reader.scan({}, {.numbers = fields}, [&](const Batch& batch) {
      for (const auto column : batch.columns)
        values.insert(values.end(), column.begin(), column.end());
    });
    std::replace_if(
        values.begin(), values.end(), [](double value) { return std::isnan(value); }, gap);
    return values;
  };
  EXPECT_TRUE(read_with(std::size_t{2} << 20) == read_with(std::size_t{64} << 20));
}

std::string mutate(std::string input, Random& random) {
  for (std::size_t changes = 1 + random() % 3; changes > 0; --changes) {
    const std::size_t at = random() % (input.size() + 1);
    const std::string piece =
        random() % 2 == 0 ? random_from(random, "\"',;\t\n\r .-09e:/{}<>\xC3\xFF", random() % 3)
                          : input.substr(random() % (input.size() + 1), random() % 20);
    input.replace(at, random() % 3, piece);
  }
  return input;
}

// The inputs are the fuzzers' seeds, and all that they have found.
TEST(Property, NoInputBreaksAParser) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const auto& file :
         std::filesystem::directory_iterator(source_path("fuzz/inputs") / target.name)) {
      const std::string input = read_file(file);
      ASSERT_NO_THROW(target.check(input)) << file;
      Random random(4);
      for (int round = 0; round < 100; ++round) {
        const std::string changed = mutate(input, random);
        ASSERT_NO_THROW(target.check(changed)) << target.name << ": " << changed;
      }
    }
  }
}

TEST(Reading, StopsOnRequestAndNoticesAFileThatShrinks) {
  const TempFolder folder;
  const auto path = folder.write("t.csv", "id,a\n" + repeated("x,1\n", 100));
  EXPECT_THROW(read_table(path, {}, {.should_stop = [] { return true; }}), Cancelled);
  const Dataset data = read_table(path);
  std::filesystem::resize_file(path, 50);
  EXPECT_THROW(read_all(data), InputError);
}

}  // namespace
}  // namespace lpexplain::test
