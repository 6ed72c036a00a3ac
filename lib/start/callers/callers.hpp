// Where a C program made a call. C cannot pass its file and line, so the place is the code's offset
// in its program or shared library, which the launcher looks up in the debug information.
#pragma once

#include <cstdint>

#include "mpb/port/call.hpp"

namespace tilecast::hosted {

/// The code of a program or of a shared library.
struct Module {
  std::uintptr_t first = 0;
  std::uintptr_t bytes = 0;
  std::uintptr_t bias = 0;  ///< What the loader has added to its addresses.
  const char* name = nullptr;
};

/// The module of the latest caller.
extern Module calling_module;
[[gnu::cold]] void find_calling_module(std::uintptr_t address);

/// Threads must not call it at once.
inline mpb::SourceLocation caller_at(const void* return_address) {
  if (return_address == nullptr) return {};
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(return_address) - 1;
  if (address - calling_module.first >= calling_module.bytes) [[unlikely]]
    find_calling_module(address);
  return {calling_module.name, static_cast<int>(address - calling_module.bias)};
}

}  // namespace tilecast::hosted
