#include "io/reading.hpp"

#include <cmath>

#include "base/lists.hpp"
#include "lpexplain/error.hpp"
#include "support/files.hpp"

namespace lpexplain::test {

namespace {

Strings texts_of(const CategoryCells& cells) {
  Strings texts;
  for (std::size_t k = 0; k < cells.codes.size(); ++k) texts.emplace_back(cells.text(k));
  return texts;
}

}  // namespace

Reading read_all(const Dataset& data, const Context& context) {
  Reading reading{.info = data.table->info(), .outliers = data.outliers};
  reading.columns.resize(reading.info.features.size());
  data.table->scan(context, count_to<std::size_t>(reading.columns.size()), [&](const Batch& batch) {
    for (std::size_t k = 0; k < batch.columns.size(); ++k) {
      for (const double value : batch.columns[k])
        reading.columns[k].push_back(std::isnan(value) ? gap : value);
    }
  });
  const RowDetails details = data.table->details(
      context, count_to<RowNumber>(static_cast<std::size_t>(reading.info.rows)));
  reading.labels = details.labels;
  for (const CategoryCells& cells : details.categories)
    reading.categories.push_back(texts_of(cells));
  reading.described = texts_of(details.described);
  for (const Note& note : reading.info.notes) {
    (note.level == Note::Level::warning ? reading.warnings : reading.notes) += note.text + '\n';
  }
  for (const SkippedColumn& column : reading.info.skipped_columns)
    reading.skipped.push_back(column.name + ": " + column.reason);
  return reading;
}

Reading read_bytes(std::string_view content, const ReadOptions& options, const Context& context) {
  const TempFolder folder;
  return read_all(read_table(folder.write("table", content), options, context), context);
}

std::string refusal(std::string_view content, const ReadOptions& options) {
  try {
    read_bytes(content, options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "not refused";
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t k = 0; k < times; ++k) all += text;
  return all;
}

}  // namespace lpexplain::test
