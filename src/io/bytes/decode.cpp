#include "io/bytes/decode.hpp"

#include <iconv.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/ascii.hpp"
#include "base/progress.hpp"
#include "data/doubt.hpp"
#include "io/source/message.hpp"
#include "io/source/rounds.hpp"

namespace lpexplain::io {
namespace {

class Converter {
 public:
  explicit Converter(const std::string& from) : handle_(iconv_open("UTF-8", from.c_str())) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      refuse("the encoding {} is unknown; `iconv -l` lists those that --encoding takes",
             cite(from));
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  /// Converts as much of `input` as is valid and whole, and takes that off it.
  std::string_view convert(std::string_view& input) {
    output_.resize(std::max(output_.size(), 4 * input.size()));
    char* in = const_cast<char*>(input.data());
    char* out = output_.data();
    std::size_t in_left = input.size();
    std::size_t out_left = output_.size();
    iconv(handle_, &in, &in_left, &out, &out_left);
    input.remove_prefix(input.size() - in_left);
    return {output_.data(), output_.size() - out_left};
  }

 private:
  iconv_t handle_;
  std::string output_;
};

/// Where each chunk starts that holds more than plain ASCII.
std::vector<std::uint64_t> foreign_offsets(const std::vector<Chunk>& chunks) {
  std::vector<std::uint64_t> offsets;
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    if (!chunks[index].plain_ascii) offsets.push_back(index * chunk_bytes);
  }
  return offsets;
}

/// What the byte-order mark says that `bytes` start with, if they do.
std::optional<std::string> marked_encoding(const Bytes& bytes) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, const char*>, 5> marks = {{
      {"\xEF\xBB\xBF", "UTF-8"},
      {"\xFF\xFE\0\0"sv, "UTF-32LE"},
      {"\0\0\xFE\xFF"sv, "UTF-32BE"},
      {"\xFF\xFE", "UTF-16LE"},
      {"\xFE\xFF", "UTF-16BE"},
  }};
  const std::string start = bytes.read(0, 4);
  for (const auto& [mark, name] : marks) {
    if (start.starts_with(mark)) return name;
  }
  return std::nullopt;
}

/// iconv's name for an encoding that may be spelled as in Python.
std::string iconv_name(const std::string& name) {
  constexpr auto aliases = std::to_array<std::pair<std::string_view, const char*>>({
      {"", "UTF-8"},
      {"utf8", "UTF-8"},
      {"utf-8", "UTF-8"},
      {"utf-8-sig", "UTF-8"},
      {"utf-16-le", "UTF-16LE"},
      {"utf-16-be", "UTF-16BE"},
      {"utf-32-le", "UTF-32LE"},
      {"utf-32-be", "UTF-32BE"},
      {"latin", "latin1"},
      {"latin-1", "latin1"},
      {"latin-2", "latin2"},
      {"macroman", "macintosh"},
      {"mac-roman", "macintosh"},
  });
  // A few of iconv's own names have an underscore, and it lists those in capitals.
  std::string python = to_lower(name);
  const bool is_lower_case = python == name;
  std::ranges::replace(python, '_', '-');
  for (const auto& [alias, known] : aliases) {
    if (python == alias) return known;
  }
  return is_lower_case ? python : name;
}

/// The line that follows `text`'s first `length` bytes.
RowNumber line_after(const Bytes& text, std::uint64_t length) {
  RowNumber line = 1;
  std::string buffer;
  for (std::uint64_t offset = 0; offset < length; offset += chunk_bytes) {
    const auto piece =
        text.read(offset, std::min<std::uint64_t>(chunk_bytes, length - offset), buffer);
    line += std::count(piece.begin(), piece.end(), '\n');
  }
  return line;
}

[[noreturn]] void refuse_encoding(RowNumber line, std::string_view encoding, bool nul) {
  Doubt{fmt::format("line {} has {} {} text", line,
                    nul ? "a NUL, which is not" : "bytes that are not", encoding),
        nul ? "--encoding, such as --encoding utf-16le, unless the file is corrupt or no table"
            : "--encoding, such as --encoding windows-1252 for a Western Excel's CSV"}
      .refuse();
}

/// How much of `text` is UTF-8 without a NUL.
std::size_t valid_length(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  return static_cast<std::size_t>(utf8::find_invalid(text.begin(), text.end()) - text.begin());
}

void check_utf8(const Bytes& bytes, const std::vector<std::uint64_t>& chunks,
                const Context& context) {
  constexpr std::size_t chunks_per_round = 256;
  // A character belongs to the chunk that it starts in.
  const auto next_character = [&](std::uint64_t offset) {
    const std::string next = offset == 0 ? "" : bytes.read(offset, 3);
    return offset +
           (std::find_if(next.begin(), next.end(), [](char c) { return (c & 0xC0) != 0x80; }) -
            next.begin());
  };
  tbb::enumerable_thread_specific<std::string> buffers;
  in_rounds(context, chunks.size(), chunks_per_round, [&](std::size_t index) {
    const std::uint64_t offset = chunks[index];
    const bool continues = index > 0 && chunks[index - 1] + chunk_bytes == offset;
    const std::uint64_t begin = continues ? next_character(offset) : offset;
    const auto text =
        bytes.read(begin, next_character(offset + chunk_bytes) - begin, buffers.local());
    const std::size_t valid = valid_length(text);
    if (valid < text.size())
      refuse_encoding(line_after(bytes, begin + valid), "UTF-8", text[valid] == '\0');
  });
}

Bytes to_utf8(const Bytes& raw, const std::string& encoding, const Context& context) {
  Converter converter(encoding);
  Bytes text;
  std::string buffer;
  for (std::uint64_t offset = 0; offset < raw.size();) {
    check_stop(context);
    std::string_view rest = raw.read(offset, chunk_bytes, buffer);
    const std::size_t offered = rest.size();
    const std::string_view converted = converter.convert(rest);
    const std::size_t nul = converted.find('\0');
    text.append(converted.substr(0, nul));
    if (rest.size() == offered || nul != std::string_view::npos) {
      refuse_encoding(line_after(text, text.size()), encoding, nul != std::string_view::npos);
    }
    offset += offered - rest.size();
  }
  return text;
}

}  // namespace

Text decode(Bytes raw, const std::string& encoding, const Context& context) {
  const std::string name = marked_encoding(raw).value_or(iconv_name(encoding));
  const bool converts = !same_letters(name, "UTF-8");
  Text text{converts ? to_utf8(raw, name, context) : std::move(raw)};
  text.chunks = index_chunks(text.bytes, context);
  if (converts) {
    text.notes.push_back({Note::Level::info, fmt::format("Read as {} text.", name)});
  } else {
    check_utf8(text.bytes, foreign_offsets(text.chunks), context);
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  while (text.bytes.read(text.start, mark.size()) == mark) text.start += mark.size();
  return text;
}

bool is_utf8(std::string_view text) { return valid_length(text) == text.size(); }

}  // namespace lpexplain::io
