// Every format that is saved to be loaded again. Each states its name and its version.
#pragma once

#include <cstdint>
#include <string_view>

namespace lpexplain {

struct SavedFormat {
  std::string_view name;
  std::uint64_t version;        ///< The one that is written. All earlier ones are read.
  std::string_view written_by;  ///< For messages.
};

// JSON, with a checksum.
inline constexpr SavedFormat classifier_format{"lpexplain-bayes", 2, "lpexplain bayes train"};
inline constexpr SavedFormat model_format{"lpexplain-model", 3, "lpexplain explain --model"};

// CBOR, for pickles.
inline constexpr SavedFormat explanation_format{"lpexplain-saved-explanation", 3,
                                                "save_explanation"};
inline constexpr SavedFormat detector_format{"lpexplain-saved-detector", 1, "save_detector"};

/// Throws InputError unless what calls itself `name` and `version` can be read as `format`.
void require_readable(const SavedFormat& format, std::string_view name, std::uint64_t version);

}  // namespace lpexplain
