// MAT-files of level 5, which MATLAB calls v6 and v7. Not through matio, which skips the checksums
// and returns uninitialised memory for a damaged file.

#include <algorithm>
#include <bit>
#include <cstring>

#include "io/arrays/arrays.hpp"
#include "io/formats.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

constexpr std::size_t mat_header_bytes = 128;
constexpr std::size_t mat_tag_bytes = 8;
/// Holds a variable's flags, shape and name, and the tag of its numbers.
constexpr std::size_t variable_head_bytes = 512;
constexpr std::uint32_t matrix_type = 14;
constexpr std::uint32_t compressed_type = 15;

[[noreturn]] void refuse_mat() { refuse("the .mat file is cut off or corrupt"); }

/// The file is a series of these, and so is each variable.
struct MatElement {
  std::uint32_t type;
  std::size_t offset;  ///< Of its content.
  std::size_t size;
  std::size_t next;  ///< The offset of the element after it, within a variable.
};

class MatView {
 public:
  MatView(std::string_view bytes, bool swapped) : bytes_(bytes), swapped_(swapped) {}

  [[nodiscard]] std::string_view bytes(std::size_t offset, std::size_t size) const {
    if (offset + size > bytes_.size()) refuse_mat();
    return bytes_.substr(offset, size);
  }

  [[nodiscard]] std::uint32_t word(std::size_t offset) const {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes(offset, sizeof value).data(), sizeof value);
    return swapped_ ? __builtin_bswap32(value) : value;
  }

  [[nodiscard]] MatElement element(std::size_t offset) const {
    const std::uint32_t first = word(offset);
    // Up to 4 bytes of content share the tag.
    if (first >> 16 != 0) return {first & 0xFFFF, offset + 4, first >> 16, offset + mat_tag_bytes};
    const std::size_t size = word(offset + 4);
    return {first, offset + mat_tag_bytes, size, offset + mat_tag_bytes + (size + 7) / 8 * 8};
  }

 private:
  std::string_view bytes_;
  bool swapped_;
};

/// How numbers are stored, which may be narrower than their class.
Element stored_element(std::uint32_t type, bool swapped) {
  constexpr std::string_view families = " iuiuiuf f  iu";
  constexpr std::string_view sizes = " 1122444 8  88";
  if (type >= families.size() || families[type] == ' ') refuse_mat();
  return {families[type], static_cast<std::size_t>(sizes[type] - '0'), swapped};
}

struct MatVariable {
  std::uint64_t offset = 0;     ///< In the file: of its tag, or of its packed bytes.
  std::size_t packed_size = 0;  ///< 0 if it is not packed.
  std::size_t size = 0;         ///< Unpacked, with its tag.
  std::string name;
  Array array;  ///< Without its bytes. It has no rows unless it is a full matrix of real numbers.
};

void describe_variable(std::string_view head, bool swapped, MatVariable& variable) {
  constexpr std::uint32_t double_class = 6;
  constexpr std::uint32_t last_numeric_class = 15;
  constexpr std::uint32_t complex_flag = 0x800;
  const MatView view(head, swapped);
  const MatElement whole = view.element(0);
  if (whole.type != matrix_type) refuse_mat();
  variable.size = mat_tag_bytes + whole.size;
  if (whole.size == 0) return;

  const MatElement flags = view.element(whole.offset);
  const std::uint32_t array_class = view.word(flags.offset) & 0xFF;
  if (array_class > last_numeric_class) return;  // An object, whose parts are in another order.
  const MatElement shape = view.element(flags.next);
  const MatElement name = view.element(shape.next);
  variable.name = view.bytes(name.offset, name.size);
  if (array_class < double_class || (view.word(flags.offset) & complex_flag) != 0 ||
      shape.size != 8)
    return;

  const MatElement numbers = view.element(name.next);
  Array& array = variable.array;
  array = {.offset = numbers.offset,
           .element = stored_element(numbers.type, swapped),
           .rows = view.word(shape.offset),
           .columns = view.word(shape.offset + 4),
           .by_column = true};
  if (array.rows * array.columns != numbers.size / array.element.size ||
      numbers.offset + numbers.size > variable.size)
    refuse_mat();
}

std::vector<MatVariable> list_variables(const Bytes& file) {
  constexpr std::size_t packed_head_bytes = 2048;
  const std::string order = file.read(mat_header_bytes - 2, 2);
  if (order != "IM" && order != "MI") refuse_mat();
  const bool swapped = (order == "IM") != (std::endian::native == std::endian::little);

  std::vector<MatVariable> variables;
  for (std::uint64_t offset = mat_header_bytes; offset < file.size();) {
    std::string head = file.read(offset, packed_head_bytes);
    const MatElement element = MatView(head, swapped).element(0);
    MatVariable variable{offset};
    if (element.type == compressed_type) {
      variable = {offset + element.offset, element.size};
      head = inflate_start(std::string_view(head).substr(element.offset, element.size),
                           variable_head_bytes);
    }
    describe_variable(head, swapped, variable);
    if (!variable.name.empty()) variables.push_back(std::move(variable));
    offset += element.offset + element.size;
    if (offset > file.size()) refuse_mat();
  }
  return variables;
}

Array load_variable(const Bytes& file, const MatVariable& variable) {
  Array array = variable.array;
  if (variable.packed_size == 0) {
    array.bytes = file;
    array.offset += variable.offset;
    return array;
  }
  check_unpacked(file.size(), variable.size);
  std::string buffer;
  std::optional<std::string> unpacked =
      inflate_whole(file.read(variable.offset, variable.packed_size, buffer), variable.size);
  if (!unpacked) refuse_mat();
  array.bytes = Bytes(std::move(*unpacked));
  return array;
}

}  // namespace

std::unique_ptr<Source> open_mat5(const Bytes& file, const FormatOptions& options) {
  const std::vector<MatVariable> variables = list_variables(file);
  std::vector<ArrayEntry> entries;
  entries.reserve(variables.size());
  for (const MatVariable& variable : variables)
    entries.push_back({variable.name, variable.array.rows, variable.array.columns});
  return open_arrays(entries, options.sheet,
                     [&](std::size_t entry) { return load_variable(file, variables[entry]); });
}

}  // namespace lpexplain::io
