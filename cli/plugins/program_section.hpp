// Finds the algorithms that are linked into a program, without running it.
#pragma once

#include <string>

namespace tilecast::cli {

/// The bytes of the file's section of algorithms. Empty if it has none, or is no ELF file.
std::string section_in_file(const std::string& path);

}  // namespace tilecast::cli
