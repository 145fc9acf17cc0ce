#include "data/rule_text.hpp"

#include <gmock/gmock.h>
#include <sqlite3.h>

#include <cmath>
#include <memory>
#include <stdexcept>

#include "data/mixed_table.hpp"

namespace lpexplain::test {
namespace {

using Check = Predicate::Test;
using Term = Predicate::Term;

Rule spelled(const RowFilter& filter) {
  return spell_rule(filter, {.features = {"flow", "rpm"}, .categories = {"site"}});
}

Predicate site_is(Check test, std::vector<std::string> values) {
  return {.column = 2, .test = test, .values = std::move(values)};
}

TEST(RuleText, SpellsEachKindInWordsAndForPandas) {
  const auto expect = [](const Predicate& predicate, const char* words, const std::string& pandas) {
    const Rule rule = spelled({{predicate}});
    EXPECT_EQ(rule.text, words);
    EXPECT_EQ(rule.pandas, "df[" + pandas + "]");
    EXPECT_EQ(rule.clauses, RowFilter{{predicate}});
  };
  expect({0, Check::at_least, 1.27}, "flow ≥ 1.27", R"(df["flow"] >= 1.27)");
  expect({1, Check::at_most, -900}, "rpm ≤ -900", R"(df["rpm"] <= -900)");
  expect({1, Check::at_least, 3, Term::trend, 0, 2.5}, "rpm − 2.5 × flow ≥ 3",
         R"(df["rpm"] - 2.5 * df["flow"] >= 3)");
  expect({1, Check::at_least, 3, Term::trend, 0, -2.5}, "rpm + 2.5 × flow ≥ 3",
         R"(df["rpm"] + 2.5 * df["flow"] >= 3)");
  expect({0, Check::at_most, 3, Term::product, 1}, "flow × rpm ≤ 3",
         R"(df["flow"] * df["rpm"] <= 3)");
  expect({0, Check::at_most, 3, Term::ratio, 1}, "flow / rpm ≤ 3",
         R"(df["flow"] / df["rpm"].where(df["rpm"] != 0) <= 3)");
  expect({1, Check::missing}, "rpm is missing", R"(df["rpm"].isna())");
  expect(site_is(Check::in, {"a"}), "site is a", R"(df["site"].astype("string").isin(["a"]))");
  expect(site_is(Check::in, {"a", "b"}), "site is one of a, b",
         R"(df["site"].astype("string").isin(["a", "b"]))");
  expect(site_is(Check::not_in, {"a"}), "site is not a",
         R"(df["site"].notna() & ~df["site"].astype("string").isin(["a"]))");
  expect(site_is(Check::not_in, {"a", "b"}), "site is none of a, b",
         R"(df["site"].notna() & ~df["site"].astype("string").isin(["a", "b"]))");
}

TEST(RuleText, BracketsWhatItsLanguageWouldMisread) {
  const Clause both{{0, Check::at_least, 1}, {1, Check::at_most, 2}};
  EXPECT_EQ(spelled({both}).text, "flow ≥ 1 and rpm ≤ 2");
  const Rule rule = spelled({both, {{0, Check::at_most, 0}}});
  EXPECT_EQ(rule.text, "(flow ≥ 1 and rpm ≤ 2) or flow ≤ 0");
  EXPECT_EQ(rule.pandas, R"(df[((df["flow"] >= 1) & (df["rpm"] <= 2)) | (df["flow"] <= 0)])");
  EXPECT_EQ(rule.sql, R"(("flow" >= 1 AND "rpm" <= 2) OR "flow" <= 0)");
}

TEST(RuleText, EscapesNamesAndValuesForPython) {
  const Predicate predicate{.test = Check::in, .values = {"{0}\\\n"}};
  EXPECT_EQ(spell_rule({{predicate}}, {.categories = {"5\" é"}}).pandas,
            R"(df[df["5\" é"].astype("string").isin(["{0}\\\n"])])");
}

/// A table in SQLite, which stores whole numbers as integers.
class SqlCopy {
 public:
  SqlCopy(const MixedTable& table, const std::string& columns) {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    database_.reset(opened);
    sqlite3_step(prepare("CREATE TABLE t (" + columns + ")").get());
    std::string slots = "?";
    for (std::size_t k = 1; k < table.numbers().size() + table.words().size(); ++k) slots += ", ?";
    for (RowNumber row = 0; row < table.info().rows; ++row) {
      const Statement insert = prepare("INSERT INTO t VALUES (" + slots + ")");
      int slot = 0;
      // NaN becomes NULL, as does a slot that is left unbound.
      for (const auto& cells : table.numbers())
        sqlite3_bind_double(insert.get(), ++slot, cells[row]);
      for (const auto& cells : table.words()) {
        ++slot;
        if (const auto& word = cells[row])
          sqlite3_bind_text(insert.get(), slot, word->c_str(), -1, nullptr);
      }
      sqlite3_step(insert.get());
    }
  }

  [[nodiscard]] std::vector<RowNumber> rows_where(const std::string& condition) const {
    const Statement query = prepare("SELECT rowid - 1 FROM t WHERE " + condition + " ORDER BY 1");
    std::vector<RowNumber> rows;
    while (sqlite3_step(query.get()) == SQLITE_ROW)
      rows.push_back(sqlite3_column_int64(query.get(), 0));
    return rows;
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  [[nodiscard]] Statement prepare(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
      throw std::runtime_error(sql + ": " + sqlite3_errmsg(database_.get()));
    }
    return {statement, sqlite3_finalize};
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

/// Every test and term, on columns 0 and 1, which are numbers, and the category 2.
std::vector<Predicate> predicates_of_every_kind(const std::vector<std::string>& values) {
  std::vector<Predicate> all{{1, Check::missing}, {2, Check::missing}};
  for (const Check test : {Check::at_least, Check::at_most}) {
    for (const double limit : {-2.0, 1e-9, 0.1 + 0.2, 0.5, 1234567.25, 1e21}) {
      all.insert(all.end(), {{0, test, limit},
                             {0, test, limit, Term::trend, 1, 1.5},
                             {1, test, limit, Term::trend, 0, -0.25},
                             {0, test, limit, Term::product, 1},
                             {0, test, limit, Term::ratio, 1}});
    }
  }
  for (const Check test : {Check::in, Check::not_in}) {
    for (const std::string& value : values) {
      all.insert(all.end(), {site_is(test, {value}), site_is(test, {values[0], value})});
    }
  }
  return all;
}

TEST(RuleText, SqliteFindsTheSameRowsWhateverTheNamesAndValues) {
  const std::vector<std::string> values{"it's",    "\"", "a, b", "{0}", "NULL",
                                        "naïve\n", "a",  "A",    "1"};
  MixedTable::Words words(values.begin(), values.end());
  words.insert(words.end(), {{}, "01"});
  const MixedTable table({{"5\" {1}", {1, 3, -4, 0, 7, NAN, 0.3, 0.1 + 0.2, 1234567.2, 1e21, 1e-9}},
                          {"order", {2, 2, 2, 0, 0, 1, NAN, 1, 1, -1, 1}}},
                         {{"the 'site'", words}});
  const SqlCopy copy(table, "[5\" {1}] NUMERIC, [order] NUMERIC, [the 'site'] TEXT");
  const auto expect_same_rows = [&](const RowFilter& filter) {
    const std::string sql = spell_rule(filter, table.info()).sql;
    EXPECT_EQ(copy.rows_where(sql), table.rows_passing(filter)) << sql;
  };
  const std::vector<Predicate> all = predicates_of_every_kind(values);
  for (std::size_t k = 0; k < all.size(); ++k) {
    expect_same_rows({{all[k]}});
    expect_same_rows({{all[k], all[7 * k % all.size()]}, {all[all.size() - 1 - k]}});
  }
}

}  // namespace
}  // namespace lpexplain::test
