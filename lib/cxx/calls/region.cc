#include "tilecast/region.hpp"

#include "lib/runtime/backend.hpp"

namespace tilecast {

// It counts among the world's dependants, as a `RuntimeHold` does, so that the runtime is kept for
// a static region that outlives the core's function.
Region::Region(lib::Backend& backend, std::string_view name) : backend_(backend) {
  ++backend_.world().dependants;
  backend_.begin_region(name);
}

Region::~Region() {
  backend_.end_region();
  --backend_.world().dependants;
}

}  // namespace tilecast
