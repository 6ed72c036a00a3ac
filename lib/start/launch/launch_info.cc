#include "lib/start/launch/launch_info.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace tilecast::hosted {
namespace {

constexpr std::size_t packet_bytes = 32'768;

/// The line of the ticket that this process took.
int& launcher_line() {
  static int line = -1;
  return line;
}

bool is_socket(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

/// The launcher never writes to the line, so its only event is the hang-up, for which the kernel
/// now sends SIGKILL. Unlike a parent-death signal, that reaches a core behind a script too.
void die_with_launcher(int line) {
  fcntl(line, F_SETOWN, getpid());
  fcntl(line, F_SETSIG, SIGKILL);
  fcntl(line, F_SETFL, O_ASYNC);
  pollfd already_gone = {.fd = line, .events = POLLIN, .revents = 0};
  if (poll(&already_gone, 1, 0) > 0) kill(getpid(), SIGKILL);
}

}  // namespace

std::string join_algorithms(std::span<const std::string> choices) {
  std::string joined;
  for (const std::string& choice : choices) joined += (joined.empty() ? "" : ";") + choice;
  return joined;
}

std::string write_launch_info(const LaunchInfo& ticket) {
  std::ostringstream fields;
  fields.imbue(std::locale::classic());
  fields << protocol_version << ' ' << ticket.line << ' ' << static_cast<int>(ticket.mode) << ' '
         << ticket.segment << ' ' << ticket.core << ' ' << std::quoted(ticket.algorithms);
  return fields.str();
}

std::optional<LaunchInfo> take_launch_info() {
  const char* const text = std::getenv(launch_info_variable);
  if (text == nullptr) return std::nullopt;
  std::istringstream fields(text);
  fields.imbue(std::locale::classic());
  unsetenv(launch_info_variable);

  LaunchInfo ticket;
  int version = 0;
  if (!(fields >> version >> ticket.line) || !is_socket(ticket.line)) {
    end_job(std::string(launch_info_variable) +
            " is set, but its descriptors are closed; whatever stands between 'tilecast run' and "
            "the program must pass them on");
  }
  launcher_line() = ticket.line;
  if (version != protocol_version) {
    end_job("the program was built against another version of tilecast (its job protocol is " +
                std::to_string(protocol_version) + ", the launcher's " + std::to_string(version) +
                "); rebuild it",
            2);
  }

  int mode = 0;
  if (!(fields >> mode >> ticket.segment >> ticket.core >> std::quoted(ticket.algorithms))) {
    end_job(std::string(launch_info_variable) + " was changed on its way from the launcher");
  }
  ticket.mode = static_cast<Mode>(mode);
  fcntl(ticket.line, F_SETFD, FD_CLOEXEC);
  fcntl(ticket.segment, F_SETFD, FD_CLOEXEC);
  die_with_launcher(ticket.line);
  return ticket;
}

// A complaint is one packet in every version: a byte of status, then the text.
bool send_abort_message(int line, const AbortMessage& error_for) {
  const std::string packet = static_cast<char>(error_for.status) + error_for.message;
  return send(line, packet.data(), std::min(packet.size(), packet_bytes), MSG_NOSIGNAL) > 0;
}

std::optional<AbortMessage> receive_abort_message(int line) {
  std::string packet(packet_bytes, '\0');
  const ssize_t length = recv(line, packet.data(), packet.size(), MSG_DONTWAIT);
  if (length <= 0) return std::nullopt;
  packet.resize(static_cast<std::size_t>(length));
  return AbortMessage{static_cast<unsigned char>(packet.front()), packet.substr(1)};
}

void end_job(std::string_view message, int status) {
  std::cout.flush();
  static_cast<void>(std::fflush(nullptr));
  if (!send_abort_message(launcher_line(), {status, std::string(message)})) {
    std::cerr << "tilecast: " << message << '\n';
  }
  _exit(status);
}

}  // namespace tilecast::hosted
