#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/files.hpp"

#define SKIP_WITHOUT_BROWSER() \
  if (!::lpexplain::test::has_browser()) GTEST_SKIP() << "install chromium to test the page"

namespace lpexplain::test {

[[nodiscard]] bool has_browser();

/// Headless Chromium with one page open, driven over a pipe. It can resolve no host.
class Browser {
 public:
  /// Returns once the page has loaded.
  explicit Browser(const std::string& html, int width = 1200);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// The value of a JavaScript expression. Throws if that does.
  nlohmann::json evaluate(const std::string& expression);

  /// Of the first element that `selector` finds.
  std::string text(const std::string& selector);
  /// How many elements `selector` finds that take up room on the page.
  int count_visible(const std::string& selector);

  /// With the mouse, on the middle of the first element that `selector` finds.
  void hover(const std::string& selector);
  void click(const std::string& selector);
  void type(const std::string& selector, const std::string& text);

  /// Errors, console messages, dialogs, and requests for anything but the page.
  std::vector<std::string> complaints();

 private:
  nlohmann::json call(const std::string& method,
                      nlohmann::json parameters = nlohmann::json::object());
  nlohmann::json receive();
  nlohmann::json move_mouse_to(const std::string& selector);

  TempFolder folder_;
  std::string url_;
  pid_t process_ = 0;
  int socket_ = -1;
  std::string unread_;
  std::string session_;
  int calls_ = 0;
  std::vector<std::string> complaints_;
};

}  // namespace lpexplain::test
