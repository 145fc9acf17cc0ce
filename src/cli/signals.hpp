#pragma once

namespace lpexplain::cli {

/// From now on Ctrl-C, a request to terminate, a hang-up and a closed pipe only ask for a stop, so
/// that the work unwinds and leaves no half-written file. A second Ctrl-C ends the process at once.
void catch_stop_signals();

bool stop_requested();

/// Dies of the signal that asked for the stop, if one did. A shell then reports 130 for Ctrl-C and
/// ends the loop or script around the command, which it would not do for a plain exit.
void obey_stop_signal();

}  // namespace lpexplain::cli
