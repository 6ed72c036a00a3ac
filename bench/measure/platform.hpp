// What a point runs on: this host, or a chip with the point's settings.
#pragma once

#include <string>

namespace tilecast::bench {

struct Platform {
  int cores = 0;            ///< The point's, or all that there are if the point has 0.
  std::string description;  ///< Two platforms with the same description give the same results.
};

}  // namespace tilecast::bench
