#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace lpexplain::cli {
namespace {

std::atomic<int> stop_signal = 0;

void record_stop_signal(int signal) { stop_signal = signal; }

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // nohup and background jobs ignore some of these on purpose.
    if (action.sa_handler == SIG_IGN && signal != SIGPIPE) continue;
    action.sa_handler = record_stop_signal;
    // No SA_RESTART: a read that waits on standard input must return.
    action.sa_flags = signal == SIGINT ? SA_RESETHAND : 0;
    sigaction(signal, &action, nullptr);
  }
  // A file over the size limit becomes a write error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool stop_requested() { return stop_signal != 0; }

void obey_stop_signal() {
  if (!stop_requested()) return;
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

}  // namespace lpexplain::cli
