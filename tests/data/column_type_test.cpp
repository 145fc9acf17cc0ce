#include "data/column_type.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <functional>

#include "data/column_wishes.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {
namespace {

/// The profile of `count` numbers that step evenly from `first`.
ColumnProfile steps(RowNumber count, double first, double step) {
  ColumnProfile profile;
  profile.of(CellForm::number).count = count;
  for (RowNumber row = 0; row < count; ++row) {
    profile.low.add(first + step * static_cast<double>(row));
    profile.high.add(-first - step * static_cast<double>(row));
  }
  profile.whole = is_whole(first) && is_whole(step);
  profile.rising = step > 0;
  return profile;
}

/// The profile of `count` words, gathered in blocks of `block` rows.
ColumnProfile words(int count, const std::function<std::string(int)>& word, int block = 700) {
  ColumnProfile all;
  for (int first = 0; first < count; first += block) {
    ColumnProfile part;
    for (int row = first; row < std::min(count, first + block); ++row) {
      ++part.of(CellForm::word).count;
      part.words.add(word(row));
    }
    all.add(part, first);
  }
  return all;
}

/// Such as "id (row counter)".
std::string guess(const std::string& name, const ColumnProfile& profile,
                  const Declaration& declared = {}) {
  const TypedColumn column = guess_type(name, declared, profile);
  return fmt::format("{} ({})", column_type_name(column.type), column.skip_reason);
}

TEST(ColumnTypes, WholeNumbersAreIdsByTheirNameOrTheirSteps) {
  EXPECT_EQ(guess("user_id", steps(50, 900, -3)), "id (id)");
  EXPECT_EQ(guess("user_id", steps(50, 900, -0.5)), "number ()");
  EXPECT_EQ(guess("humid", steps(50, 900, -3)), "number ()");
  EXPECT_EQ(guess("x0", steps(50, 900, -3), {.index = true}), "id (id)");
  EXPECT_EQ(guess("n", steps(50, 7, 1)), "id (row counter)");
  EXPECT_EQ(guess("n", steps(4, 7, 1)), "number ()");
  EXPECT_EQ(guess("n", steps(50, 7, 2)), "number ()");
  EXPECT_EQ(guess("sample no", steps(50, 7, 2)), "id (row counter)");
}

TEST(ColumnTypes, ATimestampNeedsTwoSigns) {
  constexpr double in_2024 = 1.71e9;
  EXPECT_EQ(guess("a", steps(50, in_2024, 60)), "time (timestamp)");
  EXPECT_EQ(guess("created_at", steps(50, in_2024, -60)), "time (timestamp)");
  EXPECT_EQ(guess("a", steps(50, in_2024, -60)), "number ()");
  EXPECT_EQ(guess("response time", steps(50, 40'000, -1.5)), "number ()");
}

TEST(ColumnTypes, RisingIsASignOnlyWithEvenSteps) {
  const auto with_leap = [](double first) {
    ColumnProfile profile = steps(50, first, 3);
    profile.add(steps(5, first + 5000, 3), 50);
    return profile;
  };
  EXPECT_EQ(guess("time", steps(50, 0, 0.1)), "time (timestamp)");
  EXPECT_EQ(guess("time", with_leap(0)), "number ()");
  EXPECT_EQ(guess("timestamp", with_leap(0)), "time (timestamp)");
  EXPECT_EQ(guess("revenue", with_leap(1.71e9)), "number ()");
  EXPECT_EQ(guess("Reynolds number", with_leap(0)), "number ()");
  EXPECT_EQ(guess("index", with_leap(0)), "id (row counter)");
}

TEST(ColumnTypes, AFifthOfTheCellsMayBeWords) {
  const auto with_words = [](RowNumber numbers, int count) {
    ColumnProfile profile = steps(numbers, 9.5, -1);
    profile.add(words(count, [](int) { return "offline"; }), numbers);
    return guess_type("a", {}, profile);
  };
  EXPECT_EQ(with_words(80, 20).type, ColumnType::number);
  EXPECT_EQ(with_words(79, 21).type, ColumnType::category);
  EXPECT_EQ(with_words(20, 80).type_if_named, ColumnType::number);
  EXPECT_EQ(with_words(19, 81).type_if_named, ColumnType::category);
}

TEST(ColumnTypes, WordsAreCategoriesIdsOrFreeText) {
  const auto key = [](int row) { return fmt::format("T-{}", row); };
  const auto remark = [](int row) { return fmt::format("valve {} was stuck", row); };
  EXPECT_EQ(guess("a", words(5000, [&](int row) { return key(row % 40); })), "category ()");
  EXPECT_EQ(guess("a", words(5000, key)), "id (id)");
  EXPECT_EQ(guess("a", words(19, key)), "category ()");
  EXPECT_EQ(guess("a", words(5000, remark)), "text ()");
  EXPECT_EQ(guess("a", words(5000, [&](int row) { return remark(row % 40); })), "category ()");
  EXPECT_EQ(guess("a", words(5000, [&](int row) { return row % 20 ? "ok" : remark(row); })),
            "text ()");
}

TEST(ColumnTypes, ValuesThatRecurLateMakeACategoryWhereverTheRowsAreCut) {
  const auto machine = [](int row) { return fmt::format("m{}", row % 10'000); };
  for (const int block : {1, 700, 30'000})
    EXPECT_EQ(guess("a", words(30'000, machine, block)), "category ()") << block;
  const WordSample sample = words(30'000, machine).words;
  EXPECT_EQ(sample.first.size() + sample.drawn.size(),
            WordSample::most_first + WordSample::most_drawn);
  EXPECT_TRUE(needs_more_words("a", {}, sample));
  EXPECT_FALSE(needs_more_words("a", {}, words(3000, [](int) { return "on"; }).words));
}

TEST(ColumnTypes, WhatIsDeclaredBeatsTheCells) {
  EXPECT_EQ(guess("a", steps(50, 9.5, -1), {true, ColumnType::category}), "category ()");
  EXPECT_EQ(guess("a", steps(50, 9.5, -1), {.words = true}), "category ()");
  EXPECT_EQ(guess("a", words(50, [](int) { return "on"; }), {true, ColumnType::text}), "text ()");
  EXPECT_EQ(guess("a", {}), "number (empty)");
}

TEST(ColumnWishes, OptionsThatContradictEachOtherAreRefused) {
  const std::vector<std::string> names{"a", "b"};
  const auto refused = [&](const ColumnOptions& options, const char* text) {
    EXPECT_THAT([&] { read_wishes(names, options); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(text)));
  };
  refused({.categories = {"a"}, .numbers = {"A"}}, "two kinds");
  refused({.ignore = {"a"}, .categories = {"a"}}, "both --category and --ignore");
  refused({.categories = {"c"}}, "no column is named");
  EXPECT_EQ(read_wishes(names, {.optional_categories = {"c", "B"}})[1].type, ColumnType::category);
}

}  // namespace
}  // namespace lpexplain
