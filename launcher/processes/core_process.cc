// Finds a core's program, sets up its process and executes it.
#include "launcher/processes/core_process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace tilecast::launcher {
namespace {

/// As for any other mistake on the command line.
constexpr int cannot_run_status = 2;

/// RCCE programs keep arrays of several MiB on the stack, and the usual limit is 8 MiB.
constexpr rlim_t min_stack = rlim_t{64} << 20;

std::string cannot_run(const std::string& name, int error) {
  return "cannot run '" + name + "': " + std::generic_category().message(error);
}

/// 0 if the file can be run.
int exec_error(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return errno;
  if (S_ISDIR(status.st_mode)) return EISDIR;
  return access(path.c_str(), X_OK) == 0 ? 0 : errno;
}

/// Lets the program inherit a descriptor, if possible above 9, since scripts redirect 0 to 9.
int inherit(int descriptor) {
  if (const int copy = fcntl(descriptor, F_DUPFD, 10); copy >= 0) return copy;
  fcntl(descriptor, F_SETFD, 0);
  return descriptor;
}

void raise_stack_limit() {
  rlimit stack = {};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::clamp(min_stack, stack.rlim_cur, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
}

}  // namespace

std::string find_program(const std::string& name) {
  if (name.find('/') == std::string::npos) {
    const char* const path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      std::string file = (folder.empty() ? "." : folder) + '/' + name;
      if (exec_error(file) == 0) return file;
    }
  }
  if (const int error = exec_error(name)) throw std::invalid_argument(cannot_run(name, error));
  return name;
}

void exec_core(CoreProcess core) {
  dup2(core.input, STDIN_FILENO);
  dup2(core.output, STDOUT_FILENO);
  dup2(core.error, STDERR_FILENO);
  core.info.socket = inherit(core.info.socket);
  core.info.segment = inherit(core.info.segment);
  core.info.remote_memory = inherit(core.info.remote_memory);
  raise_stack_limit();

  hosted::export_launch_info(core.info);

  std::vector<char*> words;
  for (std::string& argument : core.arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  // Not execvp, which would hand a program for another processor to the shell.
  execv(core.path.c_str(), words.data());

  const int error = errno;
  std::string message = cannot_run(core.arguments.front(), error);
  if (error == ENOENT) message += " (its interpreter is missing)";
  static_cast<void>(hosted::send_abort_message(core.info.socket, {cannot_run_status, message}));
  _exit(cannot_run_status);
}

}  // namespace tilecast::launcher
