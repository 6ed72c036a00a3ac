// Finds the section of algorithms in the running program, and in a plug-in.
#pragma once

#include <string>
#include <string_view>

namespace tilecast::collectives::plugins {

/// Empty if the program has no algorithms.
std::string_view linked_section();

/// Loads the library for good. `path` has a slash. Throws std::invalid_argument, with words that
/// follow the file's name.
std::string_view plugin_section(const std::string& path);

}  // namespace tilecast::collectives::plugins
