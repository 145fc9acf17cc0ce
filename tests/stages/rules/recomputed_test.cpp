// Reads every number out of the reasons' text, and has SQLite work it out again from the table.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <regex>
#include <stdexcept>
#include <string>

#include "stages/rules/staged.hpp"

namespace lpexplain::test {
namespace {

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

std::string identifier(const std::string& name) { return '"' + replaced(name, "\"", "\"\"") + '"'; }

/// The table as `t`, with each row's number and its group, which is 0 for ordinary rows.
class Database {
 public:
  Database(const Table& table, const Explanation& explanation) {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    database_.reset(opened);
    std::string columns, slots;
    for (const std::string& name : table.info().features) {
      columns += ", " + identifier(name) + " REAL";
      slots += ", ?";
    }
    number("CREATE TABLE t (_row INTEGER PRIMARY KEY, _group DEFAULT 0" + columns + ")");
    std::vector<RowNumber> rows(table.info().rows);
    std::iota(rows.begin(), rows.end(), 0);
    const Matrix<double> values = table.fetch({}, rows);
    const Statement insert = prepare("INSERT INTO t VALUES (?, 0" + slots + ")");
    for (const RowNumber row : rows) {
      sqlite3_bind_int64(insert.get(), 1, row);
      int slot = 2;
      for (const double value : values.row(row)) sqlite3_bind_double(insert.get(), slot++, value);
      sqlite3_step(insert.get());
      sqlite3_reset(insert.get());
    }
    for (const Outlier& outlier : explanation.outliers) {
      number(
          fmt::format("UPDATE t SET _group = {} WHERE _row = {}", outlier.group + 1, outlier.row));
    }
  }

  /// Remembers its answers, as rows repeat the same ranges.
  double number(const std::string& sql) {
    const auto [entry, is_new] = answers_.try_emplace(sql, NAN);
    if (!is_new) return entry->second;
    const Statement query = prepare(sql);
    if (sqlite3_step(query.get()) == SQLITE_ROW)
      entry->second = sqlite3_column_double(query.get(), 0);
    return entry->second;
  }

  double count(const std::string& rows, const std::string& filter = "1") {
    return number(fmt::format("SELECT count(*) FROM t WHERE ({}) AND ({})", rows, filter));
  }

  /// The value that lies 1 / `share` of the way along the ordinary rows that pass `filter`.
  double tail(const std::string& name, const std::string& filter, int share, const char* order) {
    const std::string rows =
        fmt::format("_group = 0 AND {} NOTNULL AND {}", identifier(name), filter);
    return number(fmt::format("SELECT {0} FROM t WHERE {1} ORDER BY {0} {2} LIMIT 1 OFFSET {3}",
                              identifier(name), rows, order,
                              (std::lround(count(rows)) - 1) / share));
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  Statement prepare(const std::string& sql) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
      throw std::runtime_error(sql + ": " + sqlite3_errmsg(database_.get()));
    }
    return {statement, sqlite3_finalize};
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
  std::map<std::string, double> answers_;
};

double parsed(const std::string& text) { return std::stod(replaced(text, ",", "")); }

/// The rule as people read it, turned into SQL without the library's help.
std::string sql_from_words(std::string words, const std::vector<std::string>& features) {
  words = fmt::format(" {}", replaced(words, "(", "( "));
  for (const std::string& name : features) {
    words = replaced(words, fmt::format(" {} ", name), fmt::format(" {} ", identifier(name)));
  }
  return replaced(replaced(replaced(replaced(words, "≥", ">="), "≤", "<="), "−", "-"), "×", "*");
}

void check_rule(Database& database, const Explanation& explanation, const std::string& text,
                const Rule& rule, const std::string& members) {
  SCOPED_TRACE(text);
  static const std::regex form(
      R"(.*: (.+) in ([\d,]+) of ([\d,]+) \w+, and in ([\d,]+) of ([\d,]+) ordinary rows)");
  std::smatch parts;
  ASSERT_TRUE(std::regex_match(text, parts, form));
  for (const std::string& filter : {rule.sql, sql_from_words(parts[1], explanation.features)}) {
    EXPECT_EQ(parsed(parts[2]), database.count(members, filter));
    EXPECT_EQ(parsed(parts[3]), database.count(members));
    EXPECT_EQ(rule.ordinary_matches, database.count("_group = 0", filter));
    EXPECT_EQ(parsed(parts[4]), database.count("_group = 0", filter));
    EXPECT_EQ(parsed(parts[5]), database.count("_group = 0"));
  }
}

/// Gives how many rules there were.
int check_rules(Database& database, const Explanation& explanation) {
  int rules = 0;
  for (std::size_t k = 0; k < explanation.groups.size(); ++k) {
    const Cause& reason = explanation.groups[k].reason;
    if (!reason.rule) continue;
    check_rule(database, explanation, reason.text, *reason.rule, fmt::format("_group = {}", k + 1));
    ++rules;
  }
  if (explanation.headline_rule) {
    check_rule(database, explanation, explanation.headline, *explanation.headline_rule,
               "_group > 0");
    ++rules;
  }
  return rules;
}

/// The range that leaves 1 / `share` out at either end, with each end rounded outwards in its third
/// digit or later.
void check_range(Database& database, const std::string& name, const std::string& filter,
                 const std::string& low_text, const std::string& high_text, int share = 100) {
  const double low = database.tail(name, filter, share, "ASC");
  const double high = database.tail(name, filter, share, "DESC");
  const double said_low = std::stod(low_text);
  const double said_high = high_text.empty() ? said_low : std::stod(high_text);
  EXPECT_LE(said_low, low);
  EXPECT_GE(said_high, high);
  EXPECT_NEAR(said_low, low, (high - low) / 100);
  EXPECT_NEAR(said_high, high, (high - low) / 100);
}

void check_row_reason(Database& database, const Outlier& outlier) {
  SCOPED_TRACE(outlier.reason.text);
  const std::string range = R"(([-\d.e+]+)(?: to ([-\d.e+]+))?)";
  static const std::regex value_form(
      R"((?:^|[:;] |; besides, )([^:;,]+) is ([-\d.e+]+), (above|below|within) the (?:usual )?)" +
      range + R"(( that holds 90%)?)");
  static const std::regex context_form("; but where ([^:;,]+) is " + range +
                                       ", ([^:;,]+) is usually " + range);
  const auto cell = [&](const std::string& name) {
    return database.number(
        fmt::format("SELECT {} FROM t WHERE _row = {}", identifier(name), outlier.row));
  };

  std::string rest = outlier.reason.text;
  for (std::smatch part; std::regex_search(rest, part, value_form);) {
    check_range(database, part[1], "1", part[4], part[5], part[6].matched ? 20 : 100);
    const double value = cell(part[1]);
    const double low = std::stod(part[4]), high = std::stod(part[part[5].matched ? 5 : 4]);
    EXPECT_NEAR(std::stod(part[2]), value,
                std::min(std::abs(value), std::abs(value - low) + high - low) / 200);
    EXPECT_EQ(part[3], value > high ? "above" : value < low ? "below" : "within");
    rest = part.prefix().str() + part.suffix().str();
  }
  if (std::smatch part; std::regex_search(rest, part, context_form)) {
    const std::string near =
        fmt::format("{} BETWEEN {} AND {}", identifier(part[1]), part[2].str(), part[3].str());
    EXPECT_EQ(database.count(fmt::format("_row = {}", outlier.row), near), 1);
    check_range(database, part[4], near, part[5], part[6]);
    rest = part.prefix().str() + part.suffix().str();
  }
  EXPECT_EQ(rest.find_first_of("0123456789"), std::string::npos) << "a number went unchecked";
}

/// Groups that overlap the ordinary rows, in every form of rule, with missing values and an offset.
Stage every_kind_of_group(std::size_t ordinary) {
  Stage stage({"skew", "the \"level\"", "speed", "flow"});
  const auto row = [&](double skew, double level, double off_trend) {
    const double speed = stage.uniform(0, 10);
    return Cells{std::exp(skew + stage.normal()),
                 stage.uniform(0, 1) < 0.03 ? NAN : 1.7e9 + level + stage.normal(), speed,
                 -0.37 * speed + off_trend + 0.1 * stage.normal()};
  };
  stage.add_group(80, {0, 1}, [&] { return row(3.5, 0, 0); });
  stage.add_group(60, {0, 1}, [&] { return row(2.5, -2.5, 0); });
  stage.add_ordinary(ordinary, [&] { return row(0, 0, 0); });
  stage.add_group(50, {1, 2}, [&] { return row(0, stage.normal() > 0 ? 4 : -4, 0); });
  stage.add_group(40, {2, 3}, [&] { return row(0, 0, 0.45); });
  stage.add_group(
      30, {0, 3}, [&] { return row(0, 0, 0); }, false);
  return stage;
}

TEST(Recomputed, EveryNumberInEveryReason) {
  Stage stage = every_kind_of_group(5000);
  const Explanation explanation = stage.explain();
  Database database(stage.table(), explanation);
  EXPECT_EQ(check_rules(database, explanation), 4);
  for (const Outlier& outlier : explanation.outliers) check_row_reason(database, outlier);
}

TEST(Recomputed, CountsAreExactWhenTheSampleIsNotTheWholeTable) {
  Stage stage = every_kind_of_group(20'000);
  const Explanation explanation = stage.explain(1000);
  Database database(stage.table(), explanation);
  EXPECT_EQ(check_rules(database, explanation), 4);
}

}  // namespace
}  // namespace lpexplain::test
