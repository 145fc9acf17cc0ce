#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/bytes/unpack.hpp"

namespace lpexplain::io {

/// An opening tag. Names come without their namespace prefixes.
class XmlTag {
 public:
  XmlTag(std::string_view name, const char** attributes) : name_(name), attributes_(attributes) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  /// Empty if the tag has no such attribute.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;

 private:
  std::string_view name_;
  const char** attributes_;
};

/// Any of them may be empty, and any may throw.
struct XmlHandlers {
  std::function<void(const XmlTag&)> open;
  /// `text` is what stands between the last tag and this closing one.
  std::function<void(std::string_view name, std::string_view text)> close;
};

void parse_xml(Archive& archive, const std::string& member, const XmlHandlers& handlers);

}  // namespace lpexplain::io
