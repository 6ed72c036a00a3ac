// Writes the manual pages and bash's completion, from what the commands declare.
#pragma once

#include <string>
#include <vector>

#include "cli/command/command.hpp"

namespace tilecast::cli {

/// The build's call is `tilecast --write-manual FOLDER`. It is not for users, so no help names it.
inline constexpr const char* write_manual_option = "--write-manual";

/// Writes FOLDER/man1/, and FOLDER/completion-table, which completion.sh needs.
void write_manual(const std::string& summary, const std::vector<Command>& commands,
                  const std::string& folder);

}  // namespace tilecast::cli
