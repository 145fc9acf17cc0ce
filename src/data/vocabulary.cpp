#include "data/vocabulary.hpp"

namespace lpexplain {

std::vector<std::string_view> Vocabulary::tokens() const {
  std::vector<std::string_view> tokens;
  tokens.reserve(size());
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    tokens.push_back(std::string_view(text_).substr(begin, end - begin));
    begin = end;
  }
  return tokens;
}

std::uint32_t Vocabulary::add(std::string_view token) {
  const auto id = static_cast<std::uint32_t>(size());
  if (ShortToken::fits(token)) {
    // A few categories get room enough to collide seldom: a second probe is a mispredicted branch.
    constexpr std::size_t few = 32;
    if (id < few && short_ids_.bucket_count() < 16 * (id + 1)) short_ids_.rehash(16 * (id + 1));
    short_ids_.emplace(ShortToken(token), id);
  } else {
    long_ids_.emplace(token, id);
  }
  ends_.push_back(text_.append(token).size());
  return id;
}

}  // namespace lpexplain
