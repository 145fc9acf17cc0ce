#pragma once

// Whole results as bytes. Each format has a name and a version, and every later release reads it.
// Loading checks those two and the shape of the fields, not their values: load only your own.

#include <string>
#include <string_view>

#include "lpexplain/detect.hpp"
#include "lpexplain/explanation.hpp"
#include "lpexplain/sparse_edge.hpp"

namespace lpexplain {

/// All that the reports need, without the table.
struct SavedExplanation {
  Explanation explanation;
  SparseEdge edge;
};

std::string save_explanation(const Explanation& explanation, const SparseEdge& edge = {});
/// Throws InputError if `bytes` are of another format or a later release, as does `load_detector`.
SavedExplanation load_explanation(std::string_view bytes);

std::string save_detector(const Detector& detector);
Detector load_detector(std::string_view bytes);

}  // namespace lpexplain
