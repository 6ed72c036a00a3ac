// In a shared library, the replacements have the C library's own names, and come before those.
#include "base/host/next_definition.hpp"

#define REPLACEMENT(name) name
#define ORIGINAL(name) tilecast::base::next_definition<name>(#name)

#include "lib/start/main/replacements.hpp"
