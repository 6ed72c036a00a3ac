// What an operation does about a flag that is not set yet.
#pragma once

#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"
#include "rma/access/watch_list.hpp"

namespace tilecast::rma {

/// The operations that a core has under way besides the call that it is in.
class Background {
 public:
  [[nodiscard]] virtual bool busy() const = 0;
  /// Waits as the port does, and advances those operations meanwhile.
  virtual mpb::FlagValue wait(const mpb::Watch& watch) = 0;

 protected:
  ~Background() = default;
};

class WaitMode {
 public:
  /// Waits, and does nothing else.
  static WaitMode block() { return {true, nullptr, nullptr}; }
  /// Waits without starving a pending request or an open stream.
  static WaitMode block(Background& background) { return {true, &background, nullptr}; }
  /// Returns at once.
  static WaitMode poll() { return {false, nullptr, nullptr}; }
  /// Returns at once, and lists the flag, so that the caller can sleep on several.
  static WaitMode poll(WatchList& watches) { return {false, nullptr, &watches}; }

  [[nodiscard]] bool blocks() const { return blocks_; }
  /// It blocks, and nothing else runs meanwhile.
  [[nodiscard]] bool only_waits() const {
    return blocks_ && (background_ == nullptr || !background_->busy());
  }

  /// The flag's value. It meets `watch` if this mode blocks.
  template <mpb::Port P>
  mpb::FlagValue await(P& port, const mpb::Watch& watch) const {
    if (blocks_) {
      return background_ != nullptr && background_->busy() ? background_->wait(watch)
                                                           : wait(port, watch);
    }
    const mpb::FlagValue value = port.read_flag(watch.flag);
    if (watches_ != nullptr && !watch.met_by(value)) watches_->add(watch);
    return value;
  }

 private:
  WaitMode(bool blocks, Background* background, WatchList* watches)
      : blocks_(blocks), background_(background), watches_(watches) {}

  bool blocks_;
  Background* background_;
  WatchList* watches_;
};

}  // namespace tilecast::rma
