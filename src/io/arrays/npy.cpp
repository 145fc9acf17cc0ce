#include <algorithm>
#include <bit>
#include <charconv>

#include "base/ascii.hpp"
#include "io/arrays/arrays.hpp"
#include "io/formats.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

constexpr std::size_t longest_npy_header = std::size_t{1} << 16;

[[noreturn]] void refuse_npy() { refuse("the .npy header is cut off or corrupt"); }

/// What follows `key` in a header such as {'descr': '<f8', 'fortran_order': False, 'shape': (9,
/// 2)}.
std::string_view npy_field(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_npy();
  return trim(header.substr(colon + 1));
}

std::vector<std::uint64_t> npy_shape(std::string_view text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) refuse_npy();
  std::vector<std::uint64_t> shape;
  for (text = trim(text.substr(1, close - 1)); !text.empty();) {
    if (std::from_chars(text.begin(), text.end(), shape.emplace_back()).ec != std::errc())
      refuse_npy();
    text = trim(text.substr(std::min(text.find(','), text.size() - 1) + 1));
  }
  return shape;
}

/// The array that `start` begins, without its bytes. It has no rows unless it is a vector or a
/// matrix of real numbers; objects are never unpickled.
Array describe_npy(std::string_view start) {
  constexpr std::size_t version_at = 6;
  constexpr std::size_t length_at = 8;
  if (start.size() < length_at + 4 || !start.starts_with("\x93NUMPY")) refuse_npy();
  const std::size_t header_at = length_at + (start[version_at] == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t at = header_at; at-- > length_at;) {
    length = length << 8 | static_cast<unsigned char>(start[at]);
  }
  if (header_at + length > start.size()) refuse_npy();
  const std::string_view header = start.substr(header_at, length);

  Array array{.offset = header_at + length};
  const std::string_view type = npy_field(header, "descr");  // Such as '<f8'.
  const std::vector<std::uint64_t> shape = npy_shape(npy_field(header, "shape"));
  if (type.size() < 5 || type[0] == '[' ||
      std::string_view("fiub").find(type[2]) == std::string_view::npos || shape.empty() ||
      shape.size() > 2) {
    return array;
  }
  array.element.family = type[2];
  if (std::from_chars(&type[3], type.end(), array.element.size).ec != std::errc()) refuse_npy();
  array.element.swapped = type[1] == (std::endian::native == std::endian::little ? '>' : '<');
  array.by_column = npy_field(header, "fortran_order").starts_with("True");
  array.rows = shape.front();
  array.columns = shape.size() == 2 ? shape.back() : 1;
  return array;
}

Array load_npy(Bytes bytes) {
  Array array = describe_npy(bytes.read(0, longest_npy_header));
  if (array.rows == 0) refuse("its array is empty, or no matrix of real numbers");
  array.bytes = std::move(bytes);
  return array;
}

}  // namespace

std::unique_ptr<Source> open_npy(Bytes bytes) { return open_arrays(load_npy(std::move(bytes))); }

std::unique_ptr<Source> open_npz(Archive& archive, const FormatOptions& options) {
  constexpr std::string_view suffix = ".npy";
  std::vector<ArrayEntry> entries;
  for (const std::string& member : archive.members()) {
    if (!member.ends_with(suffix)) continue;
    Array array;
    archive.stream(member, [&](std::string_view start) {
      array = describe_npy(start);
      return false;
    });
    entries.push_back({member.substr(0, member.size() - suffix.size()), array.rows, array.columns});
  }
  return open_arrays(entries, options.sheet, [&](std::size_t entry) {
    return load_npy(archive.extract(entries[entry].name + std::string(suffix)));
  });
}

}  // namespace lpexplain::io
