// A named stretch of a program, for profiles and traces.
#pragma once

#include <string_view>

namespace tilecast::lib {
class Backend;
}

namespace tilecast {

/// It lasts from `Team::region` to the end of its scope. It cannot be moved, so regions nest.
class Region {
 public:
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

 private:
  friend class Team;
  Region(lib::Backend& backend, std::string_view name);

  lib::Backend& backend_;
};

}  // namespace tilecast
