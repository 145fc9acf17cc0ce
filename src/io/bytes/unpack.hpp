#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/bytes.hpp"
#include "lpexplain/context.hpp"

namespace lpexplain::io {

Bytes gunzip(const Bytes& packed, const Context& context);

/// Up to `count` bytes from the start of a zlib stream: fewer if it is short or damaged.
std::string inflate_start(std::string_view packed, std::size_t count);

/// A whole zlib stream, unless it is damaged or not of `size` bytes.
std::optional<std::string> inflate_whole(std::string_view packed, std::size_t size);

/// A zip archive: a workbook, an .npz file or a zipped table.
class Archive {
 public:
  Archive(Bytes packed, const Context& context);

  [[nodiscard]] const std::vector<std::string>& members() const { return members_; }
  [[nodiscard]] bool has(std::string_view member) const;

  /// Shows `take` a member, piece by piece, while it returns true.
  void stream(const std::string& member, const std::function<bool(std::string_view)>& take);
  Bytes extract(const std::string& member);

  /// Of the whole archive, packed.
  [[nodiscard]] std::uint64_t size() const { return packed_.size(); }

 private:
  Bytes packed_;
  const Context& context_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  std::vector<std::string> members_;
};

}  // namespace lpexplain::io
