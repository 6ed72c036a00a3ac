// The release, as `tilecast --version` prints it and as results record it.
#pragma once

#include <string_view>

namespace tilecast::base {

inline constexpr std::string_view version = "0.1.0";

}  // namespace tilecast::base
