#include "tilecast/region.hpp"

#include "lib/runtime/backend.hpp"

namespace tilecast {

// As a `RuntimeHold`, since a static region outlives the core's function.
Region::Region(lib::Backend& backend, std::string_view name) : backend_(backend) {
  ++backend_.world().dependants;
  backend_.begin_region(name);
}

Region::~Region() {
  backend_.end_region();
  --backend_.world().dependants;
}

}  // namespace tilecast
