#pragma once

// What .npy, .npz and .mat files have in common.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/bytes/bytes.hpp"
#include "io/source/source.hpp"

namespace lpexplain::io {

struct Element {
  char family = 'f';  ///< As NumPy has them: f(loat), i(nteger), u(nsigned) or b(oolean).
  std::size_t size = 8;
  bool swapped = false;  ///< Its bytes are in the other order than this machine's.
};

/// A matrix of numbers in a file or a spool.
struct Array {
  Bytes bytes;
  std::uint64_t offset = 0;
  Element element;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  bool by_column = false;
};

/// An array among others in one file. One that is no vector or matrix of numbers has no rows.
struct ArrayEntry {
  std::string name;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
};

/// The columns are x0, x1, ..., and then y if there are labels.
std::unique_ptr<Source> open_arrays(Array values, std::optional<Array> labels = {});

/// The values are the entry `wanted`, or X, or the only matrix. The labels are y.
std::unique_ptr<Source> open_arrays(std::span<const ArrayEntry> entries, const std::string& wanted,
                                    const std::function<Array(std::size_t entry)>& load);

}  // namespace lpexplain::io
