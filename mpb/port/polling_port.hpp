// The part of a port that is the same on every chip whose cores copy lines themselves and wait by
// polling. Such a port derives from this, and is left with what is particular to its chip.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::mpb {

template <class Derived>
class PollingPort {
 public:
  void start(const Move& move) { self().move(move); }
  void await_all_but(std::size_t /*count*/) {}

  Woken wait_any(std::span<const Watch> watches) {
    for (;; self().relax()) {
      for (std::size_t index = 0; index < watches.size(); ++index) {
        const FlagValue seen = self().read_flag(watches[index].flag);
        if (watches[index].met_by(seen)) return {index, seen};
      }
    }
  }

  void lock(int core) {
    while (!self().try_lock(core)) self().relax();
  }

  void compute(std::uint64_t /*cycles*/) {}
  void note(const Event& /*event*/) {}
  void enter(const Call& call) {
    if (depth_++ == 0) call_ = call.name;
  }
  void leave() { --depth_; }

 protected:
  /// What `fail` should print before its message: the core, and the program's call.
  [[nodiscard]] base::Text place() {
    base::Text text("tilecast: core ", self().core());
    if (depth_ > 0) {
      text.append(" in ");
      text.append(call_);
    }
    text.append(": ");
    return text;
  }

 private:
  PollingPort() = default;
  friend Derived;

  Derived& self() { return static_cast<Derived&>(*this); }

  int depth_ = 0;
  const char* call_ = "";
};

}  // namespace tilecast::mpb
