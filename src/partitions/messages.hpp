#pragma once

// What a partitioned table asks of its partitions. A request is CBOR with the key "task", and a
// reply is CBOR too.

#include <cstdint>

#include "io/table/block_parser.hpp"
#include "lpexplain/read.hpp"
#include "persist/fields.hpp"

namespace lpexplain {

LPX_FIELDS(FormatOptions, decimal, date_order, missing, default_missing)

namespace io {
LPX_FIELDS(Spelling, decimal, order, dotted_times, compact_dates, unit)
LPX_FIELDS(Field, column, kind)
}  // namespace io

namespace remote {

enum class Task : std::uint8_t {
  describe,  ///< Gives "rows", "names" and "types".
  pick,      ///< Takes "rows". Gives them "packed".
  // These also take "format" and "spellings".
  profile,  ///< Takes "watched". Gives "profiles", and those columns packed as "watched".
  // These also take "fields" and "first_row".
  scan,   ///< Gives "values", field by field.
  count,  ///< Takes "filters". Gives "counts".
  score,  ///< Takes "detector". Gives "scores".
  edge,   ///< Takes "explanation". Gives the "rows" of the partition's sparse edge.
};

inline nlohmann::json bytes_item(std::string_view bytes) { return to_blob<char>(bytes); }

inline std::string item_bytes(const nlohmann::json& item) {
  return {item.get_binary().begin(), item.get_binary().end()};
}

}  // namespace remote
}  // namespace lpexplain
