// Reads the section in which a program or a plug-in declares its algorithms.
#pragma once

#include <string_view>
#include <vector>

#include "collectives/plugins/user_call.hpp"

namespace tilecast::collectives::plugins {

inline constexpr std::string_view section_name = "tilecast_algorithms";

/// By name, so that no compiler's order decides a tie in the planner. It checks all but the
/// functions, and throws std::invalid_argument with words that follow the file's name.
std::vector<Declaration> read_declarations(std::string_view section);

}  // namespace tilecast::collectives::plugins
