#pragma once

// Keeps the user's text from acting as anything but text.

#include <string>
#include <string_view>

namespace lpexplain {

/// `text` as one line of valid UTF-8 that cannot steer a terminal. Control characters, and those
/// that reorder a line, are spelt out, as in `\x1b`.
std::string terminal_text(std::string_view text);

/// `text` as a CSV field that a spreadsheet reads as text: quoted where needed, and with `'` before
/// what would start a formula. Not for numbers.
std::string csv_field(std::string_view text);

/// `text` for an element or a quoted attribute of HTML or SVG.
std::string html_text(std::string_view text);

}  // namespace lpexplain
