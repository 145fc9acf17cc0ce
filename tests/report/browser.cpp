#include "report/browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

namespace lpexplain::test {
namespace {

constexpr const char* chromium = "/usr/bin/chromium";

/// In a process group of its own. It reads commands on descriptor 3 and answers on 4.
pid_t start_chromium(int socket, const std::filesystem::path& profile) {
  std::vector<std::string> arguments = {chromium,
                                        "--headless",
                                        "--no-sandbox",  // CI runs as root.
                                        "--disable-gpu",
                                        "--disable-background-networking",
                                        "--host-resolver-rules=MAP * ~NOTFOUND",
                                        "--remote-debugging-pipe",
                                        "--user-data-dir=" + profile.string(),
                                        "about:blank"};
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int descriptor : {3, 4}) posix_spawn_file_actions_adddup2(&files, socket, descriptor);
  for (const int descriptor : {1, 2}) {
    posix_spawn_file_actions_addopen(&files, descriptor, "/dev/null", O_WRONLY, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error = posix_spawn(&process, chromium, &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot start Chromium");
  return process;
}

std::string element(const std::string& selector) {
  return fmt::format("document.querySelector({})", nlohmann::json(selector).dump());
}

}  // namespace

bool has_browser() { return ::access(chromium, X_OK) == 0; }

Browser::Browser(const std::string& html, int width)
    : url_("file://" + folder_.write("page.html", html).string()) {
  std::array<int, 2> ends{};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = ends[0];
  const timeval patience = {.tv_sec = 120};
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  process_ = start_chromium(ends[1], folder_ / "profile");
  ::close(ends[1]);

  const nlohmann::json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  for (const char* domain : {"Log", "Network", "Page", "Runtime"})
    call(fmt::format("{}.enable", domain));
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
  call("Page.navigate", {{"url", url_}});
  evaluate("document.readyState == 'complete' || new Promise(done => onload = () => done(true))");
}

Browser::~Browser() {
  ::close(socket_);  // It ends by itself, and tidies up, when the pipe closes.
  ::waitpid(process_, nullptr, 0);
  ::kill(-process_, SIGKILL);
}

nlohmann::json Browser::receive() {
  std::size_t end = 0;
  while ((end = unread_.find('\0')) == std::string::npos) {
    std::array<char, 4096> chunk{};
    const ssize_t size = ::read(socket_, chunk.data(), chunk.size());
    if (size <= 0) throw std::runtime_error("Chromium does not answer");
    unread_.append(chunk.data(), size);
  }
  nlohmann::json message = nlohmann::json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

nlohmann::json Browser::call(const std::string& method, nlohmann::json parameters) {
  nlohmann::json request = {
      {"id", ++calls_}, {"method", method}, {"params", std::move(parameters)}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump();
  ::send(socket_, bytes.c_str(), bytes.size() + 1, MSG_NOSIGNAL);
  while (true) {
    nlohmann::json message = receive();
    if (message["id"] == calls_) {
      if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
      return message["result"];
    }
    const nlohmann::json& event = message["method"];
    if (event == "Log.entryAdded" || event == "Runtime.consoleAPICalled" ||
        event == "Runtime.exceptionThrown" || event == "Page.javascriptDialogOpening" ||
        (event == "Network.requestWillBeSent" && message["params"]["request"]["url"] != url_)) {
      complaints_.push_back(message.dump());
    }
  }
}

nlohmann::json Browser::evaluate(const std::string& expression) {
  nlohmann::json answer =
      call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (answer.contains("exceptionDetails"))
    throw std::runtime_error(expression + ": " + answer.dump());
  return answer["result"]["value"];
}

std::string Browser::text(const std::string& selector) {
  return evaluate(element(selector) + ".textContent");
}

int Browser::count_visible(const std::string& selector) {
  return evaluate(
      fmt::format("[...document.querySelectorAll({})].filter(e => e.checkVisibility()).length",
                  nlohmann::json(selector).dump()));
}

nlohmann::json Browser::move_mouse_to(const std::string& selector) {
  nlohmann::json mouse = evaluate(fmt::format(R"((async (target) => {{
    target.scrollIntoView({{block: "center"}});
    await new Promise(requestAnimationFrame);
    const box = target.getBoundingClientRect();
    return {{x: box.x + box.width / 2, y: box.y + box.height / 2, type: "mouseMoved"}};
  }})({}))",
                                              element(selector)));
  call("Input.dispatchMouseEvent", mouse);
  return mouse;
}

void Browser::hover(const std::string& selector) { move_mouse_to(selector); }

void Browser::click(const std::string& selector) {
  nlohmann::json mouse = move_mouse_to(selector);
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    mouse.update({{"type", type}, {"button", "left"}, {"clickCount", 1}});
    call("Input.dispatchMouseEvent", mouse);
  }
}

void Browser::type(const std::string& selector, const std::string& text) {
  evaluate(element(selector) + ".select()");
  call("Input.insertText", {{"text", text}});
}

std::vector<std::string> Browser::complaints() {
  evaluate("new Promise(done => setTimeout(done, 50))");  // Lets pending events arrive.
  return complaints_;
}

}  // namespace lpexplain::test
