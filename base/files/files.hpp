// Reads and writes whole files, with errors that name the path and the cause.
#pragma once

#include <string>
#include <string_view>

namespace tilecast::base {

/// Throws std::invalid_argument, with the path and the cause, if it cannot or if the file is over
/// 1 GiB.
std::string read_file(const std::string& path);

/// All or nothing: if the disk fills or the process is killed, the earlier file is intact. It
/// writes through a symbolic link, and appends to a pipe, a device or /dev/stdout. Throws
/// std::system_error.
void replace_file(const std::string& path, std::string_view contents);

/// Throws std::invalid_argument if `replace_file` is sure to fail. Call it before long work.
void require_writable(const std::string& path);

}  // namespace tilecast::base
