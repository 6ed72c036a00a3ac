// Writes and reads the launch info, and sends and receives abort messages.
#include "lib/start/launch/launch_info.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace tilecast::hosted {
namespace {

constexpr std::size_t packet_bytes = 32'768;

/// This process's socket to the launcher, or -1.
int& launcher_socket() {
  static int socket = -1;
  return socket;
}

constinit bool announced = false;

bool is_socket(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

/// The launcher never writes to the socket, so its only event is the hang-up, for which Linux will
/// now send SIGKILL. Unlike a parent-death signal, that also reaches a core behind a script.
void die_with_launcher(int socket) {
  fcntl(socket, F_SETOWN, getpid());
  fcntl(socket, F_SETSIG, SIGKILL);
  fcntl(socket, F_SETFL, O_ASYNC);
  pollfd already_gone = {.fd = socket, .events = POLLIN, .revents = 0};
  if (poll(&already_gone, 1, 0) > 0) kill(getpid(), SIGKILL);
}

/// An abort message is one packet in every version: a byte of status, then the text.
bool send_packet(int socket, int status, std::string_view text) {
  auto first = static_cast<char>(status);
  std::array<iovec, 2> parts = {
      {{&first, 1}, {const_cast<char*>(text.data()), std::min(text.size(), packet_bytes - 1)}}};
  msghdr packet = {};
  packet.msg_iov = parts.data();
  packet.msg_iovlen = parts.size();
  return sendmsg(socket, &packet, MSG_NOSIGNAL) > 0;
}

}  // namespace

std::string join_algorithms(std::span<const std::string> choices) {
  std::string joined;
  for (const std::string& choice : choices) joined += (joined.empty() ? "" : ";") + choice;
  return joined;
}

std::string write_launch_info(const LaunchInfo& info) {
  std::ostringstream fields;
  fields.imbue(std::locale::classic());
  fields << protocol_version << ' ' << info.socket << ' ' << static_cast<int>(info.mode) << ' '
         << info.segment << ' ' << info.remote_memory << ' ' << info.core << ' '
         << std::quoted(info.algorithms);
  for (const std::string& plugin : info.plugins) fields << ' ' << std::quoted(plugin);
  return fields.str();
}

void export_launch_info(const LaunchInfo& info) {
  setenv("TILECAST_CORE", std::to_string(info.core).c_str(), 1);
  setenv(launch_info_variable, write_launch_info(info).c_str(), 1);
}

std::optional<LaunchInfo> peek_launch_info() {
  const char* const text = std::getenv(launch_info_variable);
  std::istringstream fields(text != nullptr ? text : "");
  fields.imbue(std::locale::classic());
  LaunchInfo info;
  int version = 0;
  int mode = 0;
  if (!(fields >> version >> info.socket >> mode >> info.segment >> info.remote_memory >>
        info.core >> std::quoted(info.algorithms)) ||
      version != protocol_version) {
    return std::nullopt;
  }
  info.mode = static_cast<Mode>(mode);
  for (std::string plugin; fields >> std::quoted(plugin);) info.plugins.push_back(plugin);
  return info;
}

std::optional<LaunchInfo> take_launch_info() {
  const char* const text = std::getenv(launch_info_variable);
  if (text == nullptr) return std::nullopt;
  std::optional<LaunchInfo> info = peek_launch_info();
  std::istringstream fields(text);
  fields.imbue(std::locale::classic());
  unsetenv(launch_info_variable);

  int version = 0;
  int socket = -1;
  if (!(fields >> version >> socket) || !is_socket(socket)) {
    end_job(std::string(launch_info_variable) +
            " is set, but its descriptors are closed; whatever stands between 'tilecast run' and "
            "the program must pass them on");
  }
  launcher_socket() = socket;
  if (version != protocol_version) {
    end_job("the program was built against another version of tilecast (its job protocol is " +
                std::to_string(protocol_version) + ", the launcher's " + std::to_string(version) +
                "); rebuild it",
            2);
  }

  if (!info) {
    end_job(std::string(launch_info_variable) + " was changed on its way from the launcher");
  }
  fcntl(info->socket, F_SETFD, FD_CLOEXEC);
  fcntl(info->segment, F_SETFD, FD_CLOEXEC);
  fcntl(info->remote_memory, F_SETFD, FD_CLOEXEC);
  die_with_launcher(info->socket);
  return info;
}

std::optional<Mode> launch_mode() {
  const std::optional<LaunchInfo> info = peek_launch_info();
  return info ? std::optional(info->mode) : std::nullopt;
}

bool send_abort_message(int socket, const AbortMessage& failure) {
  return send_packet(socket, failure.status, failure.message);
}

bool has_announced_failure() { return announced; }

void announce_failure(std::string_view message, int status) {
  announced = true;
  send_packet(launcher_socket(), status, message);
}

// The path is followed by a null byte, which no text of an abort message holds. The launcher reads
// these packets only at the end, so a full socket must not make the core wait.
void announce_module(std::string_view path) {
  std::array<char, PATH_MAX + 2> packet{};
  const std::size_t length = path.copy(&packet[1], PATH_MAX);
  send(launcher_socket(), packet.data(), length + 2, MSG_NOSIGNAL | MSG_DONTWAIT);
}

std::optional<AbortMessage> receive_abort_message(int socket, std::set<std::string>* modules) {
  std::string buffer(packet_bytes, '\0');
  for (ssize_t length = 0;
       (length = recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0;) {
    const std::string text = buffer.substr(1, static_cast<std::size_t>(length) - 1);
    if (!text.ends_with('\0'))
      return AbortMessage{static_cast<unsigned char>(buffer.front()), text};
    if (modules != nullptr) modules->emplace(text, 0, text.size() - 1);
  }
  return std::nullopt;
}

void end_job(std::string_view message, int status) {
  std::cout.flush();
  static_cast<void>(std::fflush(nullptr));
  if (!send_abort_message(launcher_socket(), {status, std::string(message)})) {
    std::cerr << "tilecast: " << message << '\n';
  }
  _exit(status);
}

}  // namespace tilecast::hosted
