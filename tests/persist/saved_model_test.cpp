#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "lpexplain/assign.hpp"
#include "persist/envelope.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"
#include "tasks/assign/two_faults.hpp"

namespace lpexplain::test {
namespace {

/// Saved by the release that wrote that version, through keep_model.py.
std::string kept_model(int version = 3, const std::string& part = "") {
  return read_file(source_path("tests/persist/model_v" + std::to_string(version) + part + ".json"));
}

auto assigning_with(const std::string& text) {
  return [text] { return assign(ExplanationModel::from_json(text), reading_table({{}})); };
}

TEST(SavedModel, EveryVersionStillFilesRowsAsItDid) {
  for (const int version : {1, 2, 3}) {
    const ExplanationModel model = ExplanationModel::from_json(kept_model(version));
    EXPECT_THAT(model.missing.added, testing::ElementsAre("-99"));
    EXPECT_EQ(ExplanationModel::from_json(model.to_json()).to_json(), model.to_json());
    std::set<RowStatus> seen;
    for (const ModelJson& kept : ModelJson::parse(kept_model(version, "_results"))) {
      SCOPED_TRACE(kept.dump());
      const Assignment row = assign(model, reading_table({kept["values"].get<Reading>()})).at(0);
      seen.insert(row.status);
      EXPECT_EQ(row_status_name(row.status), kept["status"].get<std::string>());
      EXPECT_EQ(row.status == RowStatus::known ? ModelJson(row.group + 1) : ModelJson(),
                kept["group"]);
    }
    EXPECT_EQ(seen.size(), 3);
  }
}

TEST(SavedModel, KeepsEveryValueExactly) {
  ExplanationModel model = make_model(explain_two_faults(200, {.seed = ~std::uint64_t{0}}));
  std::ranges::copy(Reading{std::nan(""), 1e308, 5e-324, -3, 0x1p60},
                    model.ordinary_values.row(99).begin());
  ExplanationModel loaded = ExplanationModel::from_json(model.to_json());
  EXPECT_EQ(loaded.to_json(), model.to_json());
  EXPECT_EQ(loaded.seed, model.seed);
  EXPECT_TRUE(std::isnan(loaded.ordinary_values(99, 0)));
  loaded.ordinary_values(99, 0) = model.ordinary_values(99, 0) = 0;
  EXPECT_EQ(loaded.ordinary_values, model.ordinary_values);
  EXPECT_EQ(loaded.groups.at(1).rule, model.groups.at(1).rule);
  EXPECT_EQ(loaded.groups.at(1).plots.at(0).members, model.groups.at(1).plots.at(0).members);
}

TEST(SavedModel, RefusesDamageOtherFormatsAndLaterVersions) {
  ModelJson file = ModelJson::parse(kept_model());
  file["model"]["ordinary_values"][2][7] = 0.123;
  EXPECT_THAT(assigning_with(file.dump()), is_refused_with("checksum"));
  file["version"] = 4;
  EXPECT_THAT(assigning_with(file.dump()), is_refused_with("later release"));
  EXPECT_THAT(assigning_with(kept_model().substr(0, 2000)), is_refused_with("damaged"));
  EXPECT_THAT(assigning_with(NaiveBayes({{"x"}}).to_json()), is_refused_with("explain --model"));
}

TEST(SavedModel, RefusesNonsenseUnderAGoodChecksum) {
  for (const auto& [path, value] : std::vector<std::pair<std::string, ModelJson>>{
           {"/features", ModelJson::array()},
           {"/seed", "-1"},
           {"/groups/0/rule/0/0/column", 5},
           {"/groups/0/rule/0/0/other", 5},
           {"/groups/0/rule/0/0/opposed", {5}},
           {"/groups/0/rule/0/0/joined", {1}},
           {"/groups/0/rule/0/0/test", "near"},
           {"/groups/0/columns/0", 5},
           {"/categories", {"site"}},
           {"/ordinary_values/1", {1, 2}},
           {"/ordinary_values/1/0", "text"},
           {"/groups/0/plots/0/features/1", 5},
           {"/groups/0/plots/0/members", ModelJson::parse("[[], []]")},
           {"/groups/0/plots/0/members/0/0", nullptr},
       }) {
    ModelJson model = ModelJson::parse(kept_model())["model"];
    model[ModelJson::json_pointer(path)] = value;
    EXPECT_THROW(assigning_with(seal_model(model_format, model))(), InputError) << path;
  }
}

}  // namespace
}  // namespace lpexplain::test
