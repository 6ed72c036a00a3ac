#include "base/files/files.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "base/files/descriptor.hpp"

namespace tilecast::base {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 30U;

std::string directory_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

/// True for a path such as /proc/self/fd/1, where /dev/stdout leads. Others write to that file too.
bool is_descriptor(const std::string& path) {
  struct statfs system{};
  return statfs(directory_of(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/// Where a chain of symbolic links ends, whether a file is there or not.
std::string follow_links(std::string path) {
  constexpr int most_links = 40;
  std::array<char, PATH_MAX> target{};
  for (int links = 0; links < most_links && !is_descriptor(path); ++links) {
    const ssize_t length = readlink(path.c_str(), target.data(), target.size());
    if (length <= 0) break;
    path = target.front() == '/' ? "" : directory_of(path);
    path.append(target.data(), static_cast<std::size_t>(length));
  }
  return path;
}

/// Closes the file. Returns 0, or the first error.
int write_and_close(int file, std::string_view contents, bool durably) {
  if (file < 0) return errno;
  int error = 0;
  while (error == 0 && !contents.empty()) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written >= 0) contents.remove_prefix(static_cast<std::size_t>(written));
    if (written < 0 && errno != EINTR) error = errno;
  }
  if (error == 0 && durably && fsync(file) != 0) error = errno;
  if (close(file) != 0 && error == 0) error = errno;
  return error;
}

/// Signals are blocked meanwhile, so that only SIGKILL can leave the temporary file behind.
int write_and_rename(const std::string& path, std::string_view contents, const struct stat* old) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);

  const std::string temporary = directory_of(path) + ".tilecast-" + std::to_string(getpid());
  unlink(temporary.c_str());
  const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (file >= 0 && old != nullptr) fchmod(file, old->st_mode & ACCESSPERMS);
  int error = write_and_close(file, contents, true);
  if (error == 0 && std::rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(temporary.c_str());

  // A limit on file sizes is reported as the error, and must not kill the process as well.
  sigset_t too_large;
  sigemptyset(&too_large);
  sigaddset(&too_large, SIGXFSZ);
  const timespec at_once{};
  if (error == EFBIG) sigtimedwait(&too_large, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

[[noreturn]] void refuse(const char* action, const std::string& path, int error) {
  throw std::invalid_argument(std::string("cannot ") + action + " '" + path +
                              "': " + std::strerror(error));
}

}  // namespace

std::string read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) refuse("read", path, errno);
  std::string contents;
  std::array<char, 65536> piece{};
  while (const ssize_t length = read(file.get(), piece.data(), piece.size())) {
    if (length < 0 && errno != EINTR) refuse("read", path, errno);
    if (length > 0) contents.append(piece.data(), static_cast<std::size_t>(length));
    if (contents.size() > most_bytes) refuse("read", path, EFBIG);
  }
  return contents;
}

void replace_file(const std::string& path, std::string_view contents) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  const std::string target = follow_links(path);
  const int error =
      exists && (!S_ISREG(old.st_mode) || is_descriptor(target))
          ? write_and_close(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), contents, false)
          : write_and_rename(target, contents, exists ? &old : nullptr);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot write '" + path + "'");
  }
}

void require_writable(const std::string& path) {
  struct stat old{};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) refuse("write", path, EISDIR);
    if (access(path.c_str(), W_OK) != 0) refuse("write", path, errno);
    if (!S_ISREG(old.st_mode) || is_descriptor(follow_links(path))) return;
  }
  if (access(directory_of(follow_links(path)).c_str(), W_OK | X_OK) != 0) {
    refuse("write", path, errno);
  }
}

}  // namespace tilecast::base
