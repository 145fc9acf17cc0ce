// Made the explanation_v1 files, linked against the release that wrote version 1, commit fadf27a:
//
//   g++ -std=c++20 -Iinclude keep_explanation.cpp build/release/liblpexplain.a -lfmt -lhwy -ltbb
//   ./a.out tests/persist/explanation_v1
//
// Run it when the format gets a new version. Never replace the files of a released one.

#include <fstream>
#include <sstream>
#include <string>

#include "lpexplain/explain.hpp"
#include "lpexplain/report.hpp"
#include "lpexplain/saved.hpp"

int main(int argc, char** argv) {
  using namespace lpexplain;
  if (argc != 2) return 2;

  // The constant comes first, so a column's number differs from its place among those searched.
  // Power follows speed, but for the first 20 rows. In the next 8, heat is high.
  Matrix<double> cells(228, 4, 7);
  Outliers outliers;
  for (int row = 0; row < 228; ++row) {
    cells(row, 1) = row * 37 % 101;
    cells(row, 2) = 2 * cells(row, 1) + row * 7 % 11 + (row < 20 ? 40 : 0);
    cells(row, 3) = row * 5 % 17 + (row >= 20 && row < 28 ? 60 : 0);
    if (row < 28) outliers.rows.push_back(row);
  }
  const Explanation explanation =
      explain(ArrayTable(cells, {"plant", "speed", "power", "heat"}), outliers);
  // So small a table has no sparse edge of its own.
  const SparseEdge edge{{{0, 1}, {{227, 50.5, 90.25}}}};

  const std::string stem = argv[1];
  std::ofstream(stem + ".cbor", std::ios::binary) << save_explanation(explanation, edge);
  std::ofstream(stem + "_report.json") << to_json(explanation);
  std::ofstream drawn(stem + "_rules.txt");
  for (const auto& [name, svg] : to_svg(explanation, edge)) {
    std::istringstream tags(svg);
    for (std::string tag; std::getline(tags, tag, '<');) {
      if (tag.starts_with(R"(path class="limit")") || tag.starts_with(R"(path class="shade")")) {
        drawn << name << " <" << tag.substr(0, tag.find('>') + 1) << '\n';
      }
    }
  }
}
