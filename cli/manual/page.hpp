// A command's manual page, in the macros of man(7).
#pragma once

#include <string>
#include <vector>

#include "cli/command/usage.hpp"

namespace tilecast::cli {

/// Such as "tilecast-run".
std::string page_name(const Usage& usage);

/// `related` names pages of section 1. No text of `usage` can become a request or an escape.
std::string manual_page(const Usage& usage, const std::string& section,
                        const std::vector<std::string>& related);

}  // namespace tilecast::cli
