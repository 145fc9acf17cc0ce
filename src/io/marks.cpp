#include "io/marks.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpexplain::io::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Marks `count` whole words of 64 bytes.
void mark_words(const std::uint8_t* text, std::size_t count, const char* wanted,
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

bool all_positive(const std::int8_t* text, std::size_t size) {
  const hn::ScalableTag<std::int8_t> tag;
  auto least = hn::Set(tag, 1);
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= size; at += hn::Lanes(tag))
    least = hn::Min(least, hn::LoadU(tag, text + at));
  while (at < size && text[at] > 0) ++at;
  return at == size && hn::AllTrue(tag, least > hn::Zero(tag));
}

std::size_t count_equal(const std::uint8_t* text, std::size_t size, std::uint8_t wanted) {
  const hn::ScalableTag<std::uint8_t> tag;
  std::size_t found = 0;
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= size; at += hn::Lanes(tag)) {
    found += hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, text + at), hn::Set(tag, wanted)));
  }
  for (; at < size; ++at) found += text[at] == wanted ? 1 : 0;
  return found;
}

}  // namespace lpexplain::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpexplain::io {

HWY_EXPORT(mark_words);
HWY_EXPORT(all_positive);
HWY_EXPORT(count_equal);

void find_marks(std::string_view text, std::array<char, 3> wanted,
                std::vector<std::uint64_t>& marks) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const std::size_t whole = text.size() / 64;
  std::array<std::uint8_t, 64> tail{};
  std::copy(bytes + whole * 64, bytes + text.size(), tail.begin());
  marks.resize(whole + 1);
  HWY_DYNAMIC_DISPATCH(mark_words)(bytes, whole, wanted.data(), marks.data());
  HWY_DYNAMIC_DISPATCH(mark_words)(tail.data(), 1, wanted.data(), &marks.back());
  marks.back() |= std::uint64_t{1} << (text.size() % 64);
}

bool is_plain_ascii(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(all_positive)(reinterpret_cast<const std::int8_t*>(text.data()),
                                            text.size());
}

std::size_t count_bytes(std::string_view text, char wanted) {
  return HWY_DYNAMIC_DISPATCH(count_equal)(reinterpret_cast<const std::uint8_t*>(text.data()),
                                           text.size(), static_cast<std::uint8_t>(wanted));
}

}  // namespace lpexplain::io
#endif
