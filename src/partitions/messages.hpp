#pragma once

// What a partitioned table asks of its partitions. A request is CBOR with the key "task", and a
// reply is CBOR too.

#include <cstdint>

#include "io/table/block_parser.hpp"
#include "lpexplain/frame.hpp"
#include "persist/fields.hpp"
#include "tasks/detect/scoring.hpp"

namespace lpexplain {

LPX_FIELDS(FormatOptions, decimal, date_order, missing, default_missing, keep_codes, short_times)
LPX_FIELDS(CellType, type, storage)
LPX_FIELDS(ColumnOrigin, pandas, numbers, zone)
LPX_FIELDS(CategoryCells, values, codes)
LPX_FIELDS(DetectorSample, values, categories, table_rows, seed)
LPX_FIELDS(Tally, count, first)
LPX_FIELDS(Extreme, value, next, count)

inline void to_json(nlohmann::json& json, const WordSample& words) {
  json = {to_blob<WordSample::Cell>(words.first), to_blob<WordSample::Value>(words.drawn)};
}
inline void from_json(const nlohmann::json& json, WordSample& words) {
  words.first = from_blob<WordSample::Cell>(json.at(0));
  words.drawn = from_blob<WordSample::Value>(json.at(1));
}

namespace io {
LPX_FIELDS(Spelling, decimal, order, dotted_times, compact_dates, unit, minutes, literal,
           days_in_hours, codes)
LPX_FIELDS(Field, column, form)
LPX_FIELDS(CategoryField, column, by_value)
LPX_FIELDS(Fields, numbers, categories)
LPX_FIELDS(CellHabits, blanks, marks, padding, percents, empty_text)
LPX_FIELDS(Profile, forms, low, high, whole, rising, words, clues, habits)
}  // namespace io

namespace remote {

enum class Task : std::uint8_t {
  describe,  ///< Gives "rows", "names", "types" and "origins".
  pick,      ///< Takes "rows". Gives them "packed".
  // These also take "format" and "spellings".
  profile,  ///< Takes "watched" and "samples_words". Gives "profiles", and those columns packed as
            ///< "watched".
  // These also take "fields" and "first_row".
  scan,   ///< Gives "batches", each with "rows", "columns" and "categories".
  count,  ///< Takes "filters". Gives "counts".
  score,  ///< Takes a "forest", or the default detector's "sample". Gives "scores".
  edge,   ///< Takes "explanation". Gives the "rows" of the partition's sparse edge.
};

inline nlohmann::json bytes_item(std::string_view bytes) { return to_blob<char>(bytes); }

inline std::string item_bytes(const nlohmann::json& item) {
  return {item.get_binary().begin(), item.get_binary().end()};
}

}  // namespace remote
}  // namespace lpexplain
