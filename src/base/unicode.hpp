#pragma once

// Unicode has several ways to write what a reader takes for the same text.

#include <string>
#include <string_view>

namespace lpexplain {

/// `text` with each letter and its accents as one character (NFC).
std::string composed(std::string_view text);

/// The same for two texts that differ only in letter case, or in how Unicode encodes their letters.
std::string plain_form(std::string_view text);

/// Whether they have one `plain_form`.
bool look_alike(std::string_view a, std::string_view b);

}  // namespace lpexplain
