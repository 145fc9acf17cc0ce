#pragma once

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lpexplain {

/// A string of 1 to 16 bytes as three words. Making and comparing these takes no branch
/// on the length, which in a column of words or categories cannot be predicted.
struct ShortToken {
  static bool fits(std::string_view token) { return token.size() - 1 < 16; }

  explicit ShortToken(std::string_view token) {
    const std::size_t size = token.size();
    // Four reads of 4 bytes, overlapping as needed, cover 4 to 16 bytes. Three of 1 cover fewer.
    static constexpr std::uint32_t zero = 0;
    const std::array<const void*, 2> starts{&zero, token.data()};
    const std::size_t has_four = (size + 12) / 16;  // A comparison would be compiled to a branch.
    const auto* const start = static_cast<const char*>(starts[has_four]);
    const std::size_t last = (size - 4) * has_four;
    const std::size_t inwards = size / 8 * 4;
    const auto four = [&](std::size_t at) -> std::uint64_t {
      std::uint32_t bytes = 0;
      std::memcpy(&bytes, start + at, sizeof bytes);
      return bytes;
    };
    const auto one = [&](std::size_t at) -> std::uint64_t {
      return static_cast<unsigned char>(token[at]);
    };
    front = four(0) << 32U | four(inwards);
    back = four(last) << 32U | four(last - inwards);
    rest = size | one(0) << 8U | one(size / 2) << 16U | one(size - 1) << 24U;
  }

  bool operator==(const ShortToken&) const = default;

  std::uint64_t front;
  std::uint64_t back;
  std::uint64_t rest;
};

/// Numbers distinct strings from 0, in the order in which they first come.
class Vocabulary {
 public:
  static constexpr std::uint32_t absent = -1;

  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  [[nodiscard]] std::uint32_t find(std::string_view token) const {
    const auto find_in = [](const auto& ids, const auto& key) {
      const auto found = ids.find(key);
      return found == ids.end() ? absent : found->second;
    };
    return ShortToken::fits(token) ? find_in(short_ids_, ShortToken(token))
                                   : find_in(long_ids_, token);
  }

  std::uint32_t find_or_add(std::string_view token) {
    const std::uint32_t id = find(token);
    return id != absent ? id : add(token);
  }

  /// By number. Valid until the next addition.
  [[nodiscard]] std::vector<std::string_view> tokens() const;

 private:
  struct Hash : std::hash<std::string_view> {
    using std::hash<std::string_view>::operator();
    std::size_t operator()(const ShortToken& token) const {
      // Between them, a product's halves depend on every bit of both factors.
      constexpr std::uint64_t salt = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio.
      const __uint128_t product =
          __uint128_t{(token.front ^ salt) + token.rest} * (token.back ^ std::rotl(salt, 23));
      return static_cast<std::size_t>(product ^ product >> 64U);
    }
  };

  std::uint32_t add(std::string_view token);

  tsl::robin_map<ShortToken, std::uint32_t, Hash> short_ids_;
  tsl::robin_map<std::string, std::uint32_t, Hash, std::equal_to<>> long_ids_;
  std::string text_;  ///< All tokens, end to end.
  std::vector<std::size_t> ends_;
};

}  // namespace lpexplain
