#include "collectives/registry/registry.hpp"

#include "collectives/registry/builtin_algorithms.hpp"

namespace tilecast::collectives {

constinit const Registry builtin_registry = builtin_algorithms();

}  // namespace tilecast::collectives
