#pragma once

#include <tsl/robin_map.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lpexplain {

/// Numbers distinct strings from 0, in the order in which they first come.
class Vocabulary {
 public:
  [[nodiscard]] std::size_t size() const { return ids_.size(); }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view token) const {
    const auto found = ids_.find(token);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
  }

  std::uint32_t find_or_add(std::string_view token) {
    if (const auto id = find(token)) return *id;
    return ids_.emplace(token, static_cast<std::uint32_t>(size())).first->second;
  }

  /// By number. Valid until the next addition.
  [[nodiscard]] std::vector<std::string_view> tokens() const {
    std::vector<std::string_view> tokens(size());
    for (const auto& [token, id] : ids_) tokens[id] = token;
    return tokens;
  }

 private:
  struct Hash {
    std::size_t operator()(std::string_view token) const {
      return XXH3_64bits(token.data(), token.size());
    }
  };

  tsl::robin_map<std::string, std::uint32_t, Hash, std::equal_to<>> ids_;
};

}  // namespace lpexplain
