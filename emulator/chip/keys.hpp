// The keys of a chip file, which are also those of --set. Values are passed as text, so that both
// are read by the same code.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/chip/description.hpp"

namespace tilecast::emulator {

struct Entry {
  std::string key;  ///< Dotted, such as "core.clock_mhz".
  std::string value;
  std::string origin;  ///< Such as "my.toml:12".
};

/// A value that is allowed by itself, but not beside the chip's other values.
struct Conflict {
  std::string key;  ///< Empty if there is no conflict.
  std::string reason;
};

/// The entries of a TOML text, by line. Throws if it is not TOML.
std::vector<Entry> read_entries(std::string_view text, const std::string& origin);

/// In the order of a printed file.
std::vector<std::string> key_names();

/// In lower case, with no space at either end and with underscores for dashes.
std::string canonical(std::string_view name);
/// Throws, with the entry's origin and what is allowed, if the key or the value is wrong.
void assign(Description& chip, const Entry& entry);
Conflict find_conflict(const Description& chip);

}  // namespace tilecast::emulator
