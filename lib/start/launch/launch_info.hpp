// The protocol between the launcher and a core's process: the launch info in an environment
// variable, and a socket on which the core can send an abort message.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::hosted {

/// Rises with every change that would make a launcher and a program misread each other: to
/// `LaunchInfo`, or to the layout of a native or emulated segment.
inline constexpr int protocol_version = 7;

/// Holds "VERSION SOCKET ...". Those two fields keep their meaning in every version, so that any
/// program can tell any launcher that they do not match.
inline constexpr const char* launch_info_variable = "TILECAST_JOB";

enum class Mode : std::uint8_t { native, emulated, one_process };

struct LaunchInfo {
  int socket = -1;  ///< To the launcher. The core may send one message: why it failed.
  Mode mode = Mode::native;
  int segment = -1;        ///< The descriptor of what the cores share.
  int remote_memory = -1;  ///< That of their remote memory, if they are processes.
  int core = 0;
  std::string algorithms;                 ///< As in `lib::Settings`.
  std::vector<std::string> plugins = {};  ///< Absolute paths.
};

/// `LaunchInfo::algorithms` for these parts of it.
std::string join_algorithms(std::span<const std::string> choices);

/// The value for `launch_info_variable`.
std::string write_launch_info(const LaunchInfo& info);

/// Sets that variable, and `TILECAST_CORE`.
void export_launch_info(const LaunchInfo& info);

/// Empty if there is none, or none that this version can read.
std::optional<LaunchInfo> peek_launch_info();

/// Empty if this process was started alone. It removes the variable from the environment, so that
/// the program's own children do not join the job. From now on the process dies with its launcher.
std::optional<LaunchInfo> take_launch_info();

/// Empty if there is no launch info, or if it has been taken.
std::optional<Mode> launch_mode();

/// Why a core ends the job. With no text, the program has asked for that.
struct AbortMessage {
  int status = 1;
  std::string message;
};

[[nodiscard]] bool send_abort_message(int socket, const AbortMessage& failure);
/// Empty if none has been sent. It never waits. It adds the paths that the core has announced to
/// `modules`.
std::optional<AbortMessage> receive_abort_message(int socket,
                                                  std::set<std::string>* modules = nullptr);

/// Tells the launcher of a program or a shared library whose code a message may name.
void announce_module(std::string_view path);
/// Such a place is written "FILE+offset:NUMBER", with the last part of that path.
inline constexpr std::string_view offset_suffix = "+offset";
inline constexpr std::size_t longest_module_name = 32;

/// Tells the launcher why this process is about to end. It is safe in a signal handler.
void announce_failure(std::string_view message, int status);
bool has_announced_failure();

/// Flushes the program's output and ends its process, and so the job. The launcher prints the first
/// such message of a job, which should name the core; a process without a launcher prints its own.
[[noreturn]] void end_job(std::string_view message, int status = 1);

}  // namespace tilecast::hosted
