#include "bench/measure/emulated.hpp"

#include <stdexcept>

namespace tilecast::bench {

Platform emulated_platform(const Point& /*point*/) {
  throw std::invalid_argument("this build has no emulator");
}

Row measure_emulated(const Point& /*point*/) {
  throw std::invalid_argument("this build has no emulator");
}

}  // namespace tilecast::bench
