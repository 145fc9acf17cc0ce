// Searches in text.
// simd.cpp includes this once for each instruction set.

/// Marks `count` whole words of 64 bytes.
inline void mark_words(const std::uint8_t* text, std::size_t count, const char* wanted,
                       std::uint64_t* marks) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto a = hn::Set(tag, static_cast<std::uint8_t>(wanted[0]));
  const auto b = hn::Set(tag, static_cast<std::uint8_t>(wanted[1]));
  const auto c = hn::Set(tag, static_cast<std::uint8_t>(wanted[2]));
  for (std::size_t word = 0; word < count; ++word) {
    std::uint64_t found = 0;
    for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
      const auto bytes = hn::LoadU(tag, text + word * 64 + at);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Or(hn::Or(hn::Eq(bytes, a), hn::Eq(bytes, b)), hn::Eq(bytes, c)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      found |= bits << at;
    }
    marks[word] = found;
  }
}

inline void find_marks(std::string_view text, std::array<char, 3> wanted,
                       std::vector<std::uint64_t>& marks) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const std::size_t whole = text.size() / 64;
  std::array<std::uint8_t, 64> tail{};
  std::copy(bytes + whole * 64, bytes + text.size(), tail.begin());
  marks.resize(whole + 1);
  mark_words(bytes, whole, wanted.data(), marks.data());
  mark_words(tail.data(), 1, wanted.data(), &marks.back());
  marks.back() |= std::uint64_t{1} << (text.size() % 64);
}

inline bool is_plain_ascii(std::string_view text) {
  const hn::ScalableTag<std::int8_t> tag;
  const auto* const bytes = reinterpret_cast<const std::int8_t*>(text.data());
  auto least = hn::Set(tag, 1);
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= text.size(); at += hn::Lanes(tag))
    least = hn::Min(least, hn::LoadU(tag, bytes + at));
  while (at < text.size() && bytes[at] > 0) ++at;
  return at == text.size() && hn::AllTrue(tag, least > hn::Zero(tag));
}

inline std::size_t count_bytes(std::string_view text, char wanted) {
  const hn::ScalableTag<std::int8_t> tag;
  const auto* const bytes = reinterpret_cast<const std::int8_t*>(text.data());
  const auto sought = hn::Set(tag, static_cast<std::int8_t>(wanted));
  std::size_t found = 0;
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= text.size(); at += hn::Lanes(tag))
    found += hn::CountTrue(tag, hn::LoadU(tag, bytes + at) == sought);
  return found + static_cast<std::size_t>(std::count(text.begin() + at, text.end(), wanted));
}
