#include "lib/start/launch/fork_server.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "lib/start/launch/launch_info.hpp"

namespace tilecast::hosted {
namespace {

/// Holds "SOCKET FILE": the server's socket, and the file that the launcher executed.
constexpr const char* invitation_variable = "TILECAST_FORK_SERVER";

std::string identity_of(const char* path) {
  struct stat status = {};
  if (stat(path, &status) != 0) return {};
  return std::to_string(status.st_dev) + ':' + std::to_string(status.st_ino);
}

/// A request is one packet: the core's number, with its descriptors. The answer is a `pid_t`: the
/// new process, or an error's number negated.
struct Request {
  Request() {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request() = default;

  int core = 0;
  iovec data = {&core, sizeof core};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(CoreDescriptors))> control{};
  msghdr header = {};
};

bool is_language_runtime(std::string_view path) {
  constexpr std::array names = {"linux-vdso.", "libc.",       "libm.",
                                "libstdc++.",  "libgcc_s.",   "libdl.",
                                "librt.",      "libpthread.", "libboost_context."};
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(names, [file](const char* name) { return file.starts_with(name); });
}

bool holds_this_code(const dl_phdr_info& module) {
  const auto address = reinterpret_cast<std::uintptr_t>(&holds_this_code) - module.dlpi_addr;
  return std::ranges::any_of(std::span(module.dlpi_phdr, module.dlpi_phnum), [&](const auto& part) {
    return part.p_type == PT_LOAD && address - part.p_vaddr < part.p_memsz;
  });
}

/// True if nothing has run that each core should run for itself: no other library's constructor,
/// and no `main` that went on to load this one.
bool is_freshly_loaded() {
  const auto objects = [](dl_phdr_info* module, std::size_t /*bytes*/, void* state) {
    // The dynamic linker lists itself after the libraries that a program names.
    bool& after_linker = *static_cast<bool*>(state);
    if (holds_this_code(*module)) return after_linker ? 1 : 0;
    if (*module->dlpi_name == '\0' || is_language_runtime(module->dlpi_name)) return 0;
    after_linker = true;
    return module->dlpi_addr == getauxval(AT_BASE) ? 0 : 1;
  };
  bool after_linker = false;
  return __libc_single_threaded != 0 && dl_iterate_phdr(objects, &after_linker) == 0;
}

void close_all(const CoreDescriptors& descriptors) {
  for (const int each : {descriptors.socket, descriptors.output, descriptors.error}) close(each);
}

/// Returns only in a new process, with its core's number and descriptors.
std::pair<int, CoreDescriptors> serve(int socket) {
  // The first answer is the offer.
  for (pid_t answer = 0; send(socket, &answer, sizeof answer, MSG_NOSIGNAL) > 0;) {
    Request request;
    if (recvmsg(socket, &request.header, 0) <= 0 || request.header.msg_flags != 0) break;
    CoreDescriptors descriptors;
    std::memcpy(&descriptors, CMSG_DATA(CMSG_FIRSTHDR(&request.header)), sizeof descriptors);
    answer = fork();
    if (answer == 0) return {request.core, descriptors};
    if (answer < 0) answer = -errno;
    close_all(descriptors);
  }
  _exit(0);
}

/// Makes a fork of core 0 what the launcher would have started.
void become_core(LaunchInfo info, int core, const CoreDescriptors& descriptors) {
  const base::Descriptor no_input(open("/dev/null", O_RDONLY));
  dup2(no_input.get(), STDIN_FILENO);
  dup2(descriptors.output, STDOUT_FILENO);
  dup2(descriptors.error, STDERR_FILENO);
  dup2(descriptors.socket, info.socket);
  close_all(descriptors);
  info.core = core;
  export_launch_info(info);
}

}  // namespace

ForkServer::ForkServer() {
  std::array<int, 2> ends{};
  base::checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()),
                "cannot make a socket for a core");
  socket_ = base::Descriptor(ends[0]);
  servers_end_ = base::Descriptor(ends[1]);
}

void ForkServer::invite(const std::string& path) const {
  const int inherited = fcntl(servers_end_.get(), F_DUPFD, 10);  // Scripts redirect 0 to 9.
  if (inherited < 0) return;
  const std::string text = std::to_string(inherited) + ' ' + identity_of(path.c_str());
  setenv(invitation_variable, text.c_str(), 1);
}

bool ForkServer::is_ready() {
  pid_t offer = 0;
  if (!ready_ && recv(socket_.get(), &offer, sizeof offer, MSG_DONTWAIT) > 0) {
    ready_ = true;
    servers_end_ = {};
  }
  return ready_;
}

pid_t ForkServer::fork_core(int core, const CoreDescriptors& descriptors) {
  Request request;
  request.core = core;
  cmsghdr* const rights = CMSG_FIRSTHDR(&request.header);
  rights->cmsg_len = CMSG_LEN(sizeof descriptors);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptors, sizeof descriptors);
  if (sendmsg(socket_.get(), &request.header, MSG_NOSIGNAL) < 0) return -1;

  pid_t answer = -ECHILD;  // If the server has died.
  if (recv(socket_.get(), &answer, sizeof answer, 0) < 0) return -1;
  if (answer < 0) errno = -answer;
  return std::max(answer, -1);
}

void serve_forks_if_invited() {
  const char* const text = std::getenv(invitation_variable);
  if (text == nullptr) return;
  char* file = nullptr;
  const auto number = static_cast<int>(std::strtol(text, &file, 10));
  const bool was_executed = file == ' ' + identity_of("/proc/self/exe");
  unsetenv(invitation_variable);
  if (!was_executed || !is_freshly_loaded()) return;

  base::Descriptor socket(number);
  const std::optional<LaunchInfo> info = peek_launch_info();
  std::array<int, 2> ends{};
  if (!info || pipe(ends.data()) != 0) return;
  // The forked cores wait until core 0 closes this pipe, by when the launcher has adopted them.
  const base::Descriptor gate(ends[0]);
  base::Descriptor keeps_gate_shut(ends[1]);
  const pid_t launcher = getppid();
  if (const pid_t server = fork(); server != 0) {
    socket = {};  // So that the launcher notices if the server dies.
    if (server > 0) waitpid(server, nullptr, 0);
    return;
  }
  keeps_gate_shut = {};
  const auto [core, descriptors] = serve(socket.get());
  socket = {};
  become_core(*info, core, descriptors);
  char unused = 0;
  if (read(gate.get(), &unused, 1) != 0) _exit(1);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launcher) _exit(1);
}

}  // namespace tilecast::hosted
