#pragma once

#include <string>
#include <string_view>

namespace lpexplain::io {

/// The unit after a cell's number, as in "12 kg", or the currency before it, as in "USD 12". Empty
/// if the cell has neither, or is a value as it stands.
std::string_view unit_of(std::string_view cell);

/// The blanks beside the unit stay. The result may lie in `room`.
std::string_view without_unit(std::string_view cell, std::string_view unit, std::string& room);

}  // namespace lpexplain::io
