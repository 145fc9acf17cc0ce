#include "io/invariants.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <stdexcept>
#include <string>

#include "base/lists.hpp"
#include "io/bytes/decode.hpp"
#include "io/cells/cell.hpp"
#include "io/cells/simd.hpp"
#include "io/csv/split.hpp"
#include "io/outliers/row_list.hpp"
#include "io/packing.hpp"
#include "io/table/open.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain::test {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

bool same_value(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

/// The ways of reading a table agree, and keep the promises of table.hpp.
void check_dataset(const Dataset& data) {
  const TableInfo& info = data.table->info();
  require(std::set(info.features.begin(), info.features.end()).size() == info.features.size(),
          "names repeat");
  for (const std::string& name : info.features) require(io::is_utf8(name), "a name is not UTF-8");
  for (const Note& note : info.notes) require(io::is_utf8(note.text), "a note is not UTF-8");

  const auto rows = count_to<RowNumber>(static_cast<std::size_t>(info.rows));
  const Matrix<double> fetched = data.table->fetch({}, rows);
  std::size_t seen = 0;
  data.table->scan({}, count_to<std::size_t>(info.features.size()), [&](const Batch& batch) {
    require(batch.first_row == static_cast<RowNumber>(seen), "a scan skips rows");
    for (std::size_t row = 0; row < batch.rows; ++row, ++seen) {
      for (std::size_t k = 0; k < batch.columns.size(); ++k) {
        require(!std::isinf(batch.columns[k][row]), "a value is infinite");
        require(same_value(batch.columns[k][row], fetched(seen, k)), "scan and fetch differ");
      }
    }
  });
  require(seen == rows.size(), "a scan ends early");

  const RowDetails details = data.table->details({}, rows);
  require(details.categories == data.table->Table::details({}, rows).categories,
          "details and a scan differ");

  RowNumber line = 0;
  for (const RowLabel& label : details.labels) {
    require(label.line.value_or(line + 1) > line, "lines do not ascend");
    require(std::isfinite(label.time.value_or(0)), "a time is not finite");
    line = label.line.value_or(0);
  }
  for (const RowNumber row : data.outliers.value_or(Outliers{}).rows)
    require(row >= 0 && row < info.rows, "an outlier is no row");
}

void check_file(std::string_view input) {
  Dataset data;
  try {
    data = io::open_table(io::Bytes(std::string(input)), {}, {});
  } catch (const InputError&) {
    return;
  }
  // Once a file is open, nothing may be refused.
  check_dataset(data);
  RowNumber rows = 0;
  const auto count_rows = [&](std::span<const RecordBatch> batches) {
    for (const RecordBatch& batch : batches) rows += static_cast<RowNumber>(batch.rows);
  };
  const auto types =
      io::open_records(io::Bytes(std::string(input)), {}, {})->scan_types({}, count_rows);
  const TableInfo& info = data.table->info();
  require(rows == info.rows, "records and table differ in rows");
  for (const TypedColumn& column : types) {
    const auto is_among = [&](const auto& names) {
      return std::ranges::count(names, column.name) > 0;
    };
    require((!is_among(info.features) || column.type == ColumnType::number) &&
                (!is_among(info.categories) || column.type == ColumnType::category),
            "records and table differ in a type");
  }
}

/// Cutting a file into blocks finds the same rows as splitting it whole.
void check_cuts(std::string_view input) {
  if (input.find('\0') != std::string_view::npos) return;  // Decoding refuses those.
  for (const io::Dialect dialect :
       {io::Dialect{}, {.backslashes = true}, {' ', '\''}, {'\t', '\0'}}) {
    io::SplitScratch scratch;
    std::vector<std::string_view> cells;
    for (io::RowSplitter splitter(input, dialect, 1, scratch); !splitter.done();) {
      const std::string_view row = splitter.next(cells).text;
      const auto start = static_cast<std::size_t>(row.data() - input.data());
      const std::size_t end = std::min(start + row.size() + 1, input.size());
      require(io::find_row_end(input, start, dialect, true) == end, "a cut is inside a row");
      const auto early = io::find_row_end(input.substr(0, end + 2), start, dialect, false);
      require(early.value_or(end) == end, "a cut was settled too early");
    }
  }
}

/// The quick ways of reading a cell agree with the full one, to the bit.
void check_cell(std::string_view input) {
  static const std::vector<io::Simd> sets = io::every_simd();
  const std::string text = "-1.5,-1.5,-1.5,-1.5,-1.5," + std::string(input);
  const std::array cells = {std::string_view(text).substr(text.size() - input.size())};
  const io::CellReader reader({});
  for (const char decimal : {'.', ','}) {
    const io::Cell cell = reader.read(input, {.decimal = decimal});
    require(has_value(cell.form) == std::isfinite(cell.value), "form and value disagree");
    require(same_value(reader.read_fast(input, {.decimal = decimal}).value, cell.value),
            "the fast path differs");
    require(!reader.is_plain_word(input) || cell.form == CellForm::word, "a plain word is none");
    const io::Cell dated = reader.read(input, {.decimal = decimal, .compact_dates = true});
    require(
        cell.form != CellForm::number || dated.form == CellForm::date || dated.value == cell.value,
        "a date's name changes a number");
    for (const io::Simd& set : sets) {
      double value = 0;
      set.read_decimals(text, cells, 1, std::array{io::DecimalColumn{0, decimal, &value}});
      require(std::isnan(value) ||
                  std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(cell.value),
              "the vector path differs");
    }
  }
  const io::Spelling other{'.', DateOrder::month_first, true, true, "kg"};
  require(!std::isinf(reader.read(input, other).value), "a value is infinite");
}

void check_arff(std::string_view input) { check_file("@relation r\n" + std::string(input)); }

void check_mat(std::string_view input) {
  check_file(std::string(124, ' ') + '\0' + "\1IM" + std::string(input));
}

void check_npy(std::string_view input) { check_file("\x93NUMPY" + std::string(input)); }

/// The input is a sheet's rows; then, after any NUL, the shared strings.
void check_sheet(std::string_view input) {
  // Empty rows keep their numbers, and millions of them would only be slow.
  for (std::size_t at = 0; (at = input.find("r=", at)) != std::string_view::npos; ++at) {
    const std::string_view number = input.substr(std::min(at + 3, input.size()), 5);
    if (number.size() == 5 && number.find_first_not_of("0123456789") == std::string_view::npos)
      return;
  }
  const std::size_t split = std::min(input.find('\0'), input.size());
  check_file(make_xlsx({{"a", std::string(input.substr(0, split))}},
                       input.substr(std::min(split + 1, input.size()))));
}

void check_row_list(std::string_view input) {
  try {
    for (const RowNumber row : io::read_row_list(io::Bytes(std::string(input)), 100, {}).rows) {
      require(row >= 0 && row < 100, "a row is out of range");
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr std::array<FuzzTarget, 8> targets = {{
      {"arff", check_arff},
      {"cell", check_cell},
      {"csv", check_file},
      {"cuts", check_cuts},
      {"mat", check_mat},
      {"npy", check_npy},
      {"rows", check_row_list},
      {"sheet", check_sheet},
  }};
  return targets;
}

}  // namespace lpexplain::test
