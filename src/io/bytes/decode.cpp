#include "io/bytes/decode.hpp"

#include <iconv.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <uchardet.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "base/ascii.hpp"
#include "base/progress.hpp"
#include "io/cells/simd.hpp"
#include "io/source/message.hpp"
#include "io/source/rounds.hpp"

namespace lpexplain::io {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

class Converter {
 public:
  Converter(const std::string& from, const char* to) : handle_(iconv_open(to, from.c_str())) {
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

/// The words round the bytes that are not ASCII. The rest of a table is digits, which tell nothing.
std::string telling_words(const Bytes& bytes, const std::vector<std::uint64_t>& chunks) {
  constexpr std::size_t enough = 4096;
  constexpr std::size_t margin = 256;  // Shows whole a word that crosses into the next chunk.
  const auto in_word = [](char c) { return !is_ascii(c) || c >= '0' || c == ' '; };
  std::string words;
  std::string buffer;
  for (const std::uint64_t offset : chunks) {
    const std::size_t before = std::min<std::uint64_t>(offset, margin);
    const std::string_view text = bytes.read(offset - before, chunk_bytes + 2 * margin, buffer);
    for (auto begin = text.begin(); begin != text.end() && words.size() < enough;) {
      const auto end = std::find_if_not(begin, text.end(), in_word);
      const bool whole =
          (begin != text.begin() || before == 0) && begin < text.begin() + before + chunk_bytes;
      if (whole && !std::all_of(begin, end, is_ascii)) words.append(begin, end) += '\n';
      begin = std::find_if(end, text.end(), in_word);
    }
    if (words.size() >= enough) break;
  }
  return words;
}

std::string detect_encoding(const Bytes& bytes, const std::vector<std::uint64_t>& chunks) {
  // uchardet is asked only about other encodings: it takes a lone é or an emoji for one of them.
  const std::string sample = telling_words(bytes, chunks);
  if (is_utf8(sample)) return "UTF-8";
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  std::string name = uchardet_get_charset(detector.get());
  if (name.empty()) refuse("it is not a table, or its encoding must be named with --encoding");
  return name;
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

[[noreturn]] void refuse_encoding(RowNumber line, std::string_view encoding) {
  refuse(
      "line {} has a NUL or other bytes that are not {} text: the file is corrupt, or --encoding "
      "must name its encoding",
      line, encoding);
}

/// How much of `text` is UTF-8 without a NUL.
std::size_t valid_length(std::string_view text, Converter& from_utf8) {
  const std::string_view checked = text.substr(0, text.find('\0'));
  for (auto at = checked.begin(); at != checked.end();) {
    const auto begin = std::find_if_not(at, checked.end(), is_ascii);
    at = std::find_if(begin, checked.end(), is_ascii);
    std::string_view run(begin, at);
    if (!run.empty()) from_utf8.convert(run);
    if (!run.empty()) return static_cast<std::size_t>(run.data() - text.data());
  }
  return checked.size();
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
    Converter from_utf8("UTF-8", "UTF-16LE");
    const std::size_t valid = valid_length(text, from_utf8);
    if (valid < text.size()) refuse_encoding(line_after(bytes, begin + valid), "UTF-8");
  });
}

Bytes to_utf8(const Bytes& raw, const std::string& encoding, const Context& context) {
  Converter converter(encoding, "UTF-8");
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
      refuse_encoding(line_after(text, text.size()), encoding);
    }
    offset += offered - rest.size();
  }
  return text;
}

}  // namespace

Text decode(Bytes raw, const std::string& encoding, const Context& context) {
  Text text{std::move(raw)};
  text.chunks = index_chunks(text.bytes, context);
  const std::vector<std::uint64_t> foreign = foreign_offsets(text.chunks);
  if (encoding.empty() && foreign.empty()) return text;

  const std::string name = encoding.empty() ? detect_encoding(text.bytes, foreign) : encoding;
  if (same_letters(name, "UTF-8")) {
    check_utf8(text.bytes, foreign, context);
  } else {
    text.bytes = to_utf8(text.bytes, name, context);
    text.chunks = index_chunks(text.bytes, context);
    text.notes.push_back(
        {Note::Level::info,
         fmt::format("Read as {} text{}.", name,
                     encoding.empty() ? "; if letters look wrong, give --encoding" : "")});
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  while (text.bytes.read(text.start, mark.size()) == mark) text.start += mark.size();
  return text;
}

bool is_utf8(std::string_view text) {
  if (simd().is_plain_ascii(text)) return true;
  Converter from_utf8("UTF-8", "UTF-16LE");
  return valid_length(text, from_utf8) == text.size();
}

}  // namespace lpexplain::io
