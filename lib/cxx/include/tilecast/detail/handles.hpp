// What lets a handle end the job with a message when it has been moved from, or has outlived what
// it refers to.
#pragma once

#include <cstdint>

#include "tilecast/detail/data.hpp"
#include "tilecast/detail/op.hpp"

namespace tilecast::lib {
class Backend;
}

namespace tilecast::detail {

struct TeamState;

/// Ends the job: `call` was made on a `type` that has been moved from.
[[noreturn, gnu::cold]] void fail_moved(lib::Backend& backend, const char* type, const char* call,
                                        Site site);

/// Ends the job: `call` was made on a `type` whose team has been destroyed. A destroyed team's
/// memory stays in the arena and no longer holds its id, so a handle that keeps the id can tell.
[[noreturn, gnu::cold]] void fail_outlived(lib::Backend& backend, const char* type,
                                           const char* call, Site site);

struct TeamRef {
  explicit TeamRef(TeamState& team);

  TeamState* state;  ///< Null once it has been moved from.
  lib::Backend* backend;
  std::uint64_t id;

  /// For the team's owner. `call` is a name or an `Op`.
  template <class Name>
  [[nodiscard]] TeamState& get(Name call, Site site) const {
    if (state == nullptr) [[unlikely]] {
      fail(call, site);
    }
    return *state;
  }
  /// For a reference that may have outlived the team.
  [[nodiscard]] TeamState& get_if_alive(const char* call, Site site) const;
  [[nodiscard]] TeamState& get_if_alive(Op call, Site site) const;

  [[noreturn, gnu::cold]] void fail(const char* call, Site site) const;
  [[noreturn, gnu::cold]] void fail(Op call, Site site) const;
};

}  // namespace tilecast::detail
