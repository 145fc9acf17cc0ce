#include "cli/detect_command.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/method_options.hpp"
#include "cli/number_option.hpp"
#include "cli/table_options.hpp"
#include "lpexplain/detect.hpp"
#include "lpexplain/devices.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/read.hpp"

namespace lpexplain::cli {
namespace {

struct DetectRequest {
  TablePaths table;
  std::string csv = "-";
  Options method;
  ReadOptions reading{.outliers = {.detect = true}};
  std::optional<std::size_t> trees, sample;
};

/// "columns" and "reason", for each flagged row in row order.
std::vector<std::pair<RowNumber, std::string>> flag_fields(const Outliers& outliers,
                                                           const TableInfo& table) {
  std::vector<std::pair<RowNumber, std::string>> fields;
  for (const Flag& flag : outliers.flags) {
    const std::vector<std::string> names = table.names_of(flag.reason.columns);
    fields.emplace_back(flag.row, csv_field(fmt::to_string(fmt::join(names, ";"))) + ',' +
                                      csv_field(flag.reason.text));
  }
  std::ranges::sort(fields);
  return fields;
}

void write_scores(const Detection& detection, const TableInfo& table, OutputFile& output) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 18;
  const auto flagged = flag_fields(detection.outliers, table);
  auto next = flagged.begin();
  fmt::memory_buffer text;
  text.append(std::string_view("row,score,outlier,columns,reason\n"));
  for (RowNumber row = 0; row < std::ssize(detection.scores); ++row) {
    const float score = detection.scores[row];
    if (next != flagged.end() && next->first == row) {
      fmt::format_to(fmt::appender(text), "{},{},1,{}\n", row, score, (next++)->second);
    } else {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},0,,\n"), row, score);
    }
    if (text.size() < piece_bytes) continue;
    output.write({text.data(), text.size()});
    text.clear();
  }
  output.write({text.data(), text.size()});
  output.commit();
}

void tell_reading(const TableInfo& table, bool uses_categories, Console& console) {
  for (const Note& note : table.notes) console.notice(note.text);
  std::vector<std::string> skipped;
  if (!uses_categories) {
    for (const std::string& name : table.categories) skipped.push_back(name + " (category)");
  }
  for (const SkippedColumn& column : table.skipped_columns) {
    skipped.push_back(fmt::format("{} ({})", column.name, column.reason));
  }
  if (!skipped.empty()) console.notice(fmt::format("Skipped: {}.", fmt::join(skipped, ", ")));
}

void tell_result(const Outliers& outliers, const TableInfo& table, Console& console) {
  constexpr std::size_t most_listed = 5;
  const auto rows = fmt::group_digits(table.filled_rows());
  if (outliers.rows.empty())
    return console.notice(fmt::format("Nothing stands out among {} rows.", rows));
  console.notice(fmt::format("Outliers: {} of {} rows, chosen by {}.",
                             fmt::group_digits(outliers.rows.size()), rows, outliers.rule));
  for (const Flag& flag :
       std::span(outliers.flags).first(std::min(outliers.flags.size(), most_listed)))
    console.notice(fmt::format("  row {}: {}", flag.row, flag.reason.text));
}

void run_detect(DetectRequest& request, Console& console) {
  OutputFile output(request.csv, inputs_of(request.table));
  const Context context = console.context();
  const auto opening = warm_up(context);
  const Dataset data = read_joined_table(request.table, request.reading, context);
  const TableInfo& table = data.table->info();

  DetectOptions options = detect_options_for(request.method, data.top);
  options.gives_reasons = true;
  options.trees = request.trees.value_or(options.trees);
  options.sample = request.sample.value_or(options.sample);
  const bool by_forest = options.kind == DetectorKind::forest;
  tell_reading(table, !by_forest, console);
  if (!by_forest && (request.trees || request.sample))
    console.notice("--trees and --sample count only with --detector forest.");

  const Detection detection = detect(*data.table, options, context);
  write_scores(detection, table, output);
  tell_result(detection.outliers, table, console);
}

}  // namespace

void add_detect_command(CLI::App& app, Console& console) {
  const auto request = std::make_shared<DetectRequest>();
  CLI::App& command =
      *app.add_subcommand("detect", "Score every row as CSV, with reasons for the odd");
  add_table_argument(command, request->table);
  add_column_options(command, request->reading.columns);
  add_type_options(command, request->reading.columns);
  add_time_options(command, request->reading.columns);
  add_format_options(command, request->reading.format);
  add_detector_option(command, request->method);
  const auto set_method = [request](const std::string& text) {
    request->method.method = parse_method(text);
  };
  for (CLI::Option* option : {
           command
               .add_option("--top", request->reading.outliers.top, "Flag so many rows, the oddest")
               ->type_name("K|P%"),
           command
               .add_option_function<std::string>("--method", set_method,
                                                 "paper: the forest, and every score above 0.5")
               ->type_name("NAME"),
           add_number(command, "--trees", request->trees, "Trees in the forest. Default: 100"),
           add_number(command, "--sample", request->sample, "Rows for each of them. Default: 256"),
           add_number(command, "--seed", request->method.seed, "For the random numbers"),
       }) {
    option->group("Method");
  }
  command.add_option("--csv", request->csv, "Write the scores here, not to standard output")
      ->type_name("FILE")
      ->group("Output");
  console.add_device_option(command);
  console.add_options(command);
  command.callback([request, &console] { run_detect(*request, console); });
}

}  // namespace lpexplain::cli
