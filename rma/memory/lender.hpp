// How messages borrow MPB lines from the collectives.
#pragma once

#include "rma/access/access.hpp"

namespace tilecast::rma {

/// Lends lines of this core's MPB that only this core writes. Sends borrow the slots of the world's
/// collectives in this way. A collective cannot begin while they are lent. So they may be kept only
/// during a blocking call, once the receiver has matched the send, or by a stream, which gives them
/// back on demand (lib/runtime/slot_loans.hpp).
class Lender {
 public:
  /// Empty if there is nothing to lend now. It never waits for the readers of a collective.
  virtual Extent lend() = 0;
  virtual void take_back() = 0;

 protected:
  ~Lender() = default;
};

}  // namespace tilecast::rma
