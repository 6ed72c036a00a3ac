// Finds the files and lines of a C program's calls, which its cores name by their code's offsets.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::launcher {

/// `modules` are the paths of the programs and shared libraries that the cores have announced.
/// Without debug information, a place becomes the name of its function, or stays as it is.
std::string with_source_lines(const std::string& message, const std::set<std::string>& modules);

/// Without debug information it has at most a function.
struct SourcePlace {
  std::string file = {};
  int line = 0;
  std::string function = {};
};

/// One for each offset. `module` is such as "app+offset".
std::vector<SourcePlace> find_places(std::string_view module, std::span<const int> offsets,
                                     const std::set<std::string>& modules);

}  // namespace tilecast::launcher
