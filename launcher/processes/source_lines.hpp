// Puts files and lines into a message that names a C program's calls by their code's offsets.
#pragma once

#include <set>
#include <string>

namespace tilecast::launcher {

/// `modules` are the paths of the programs and shared libraries that the cores have announced.
/// Without debug information, a place becomes the name of its function, or stays as it is.
std::string with_source_lines(const std::string& message, const std::set<std::string>& modules);

}  // namespace tilecast::launcher
