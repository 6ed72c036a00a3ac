// For a function that takes the place of the C library's.
#pragma once

#include <dlfcn.h>

namespace tilecast::base {

/// The definition that `function`, which has this name, hides.
template <auto& function>
auto& next_definition(const char* name) {
  static const auto found = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, name));
  return *found;
}

}  // namespace tilecast::base
