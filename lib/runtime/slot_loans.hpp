// Shares the idle slots of the world's collectives among one core's streams. A stream keeps its
// part between calls, so it must give that back as soon as anything else wants the slots.
#pragma once

#include <algorithm>
#include <cstdint>

#include "rma/memory/lender.hpp"

namespace tilecast::lib {

class RecallingLender : public rma::Lender {
 public:
  /// True if something waits for the lines that are lent, or has had to do without them.
  [[nodiscard]] virtual bool wants_back() = 0;

 protected:
  ~RecallingLender() = default;
};

class SlotLoans {
 public:
  explicit SlotLoans(RecallingLender& lender) : lender_(lender) {}

  /// From `least` to `most` bytes, which are whole lines. Empty if there are not so many now.
  [[nodiscard]] rma::Extent borrow(std::uint32_t least, std::uint32_t most) {
    if (loans_ == 0) {
      free_ = lender_.lend();
      if (free_.bytes > 0 && (free_.bytes < least || lender_.wants_back())) {
        lender_.take_back();
        free_ = {};
      }
    }
    if (free_.bytes < least || recalled()) return {};
    const rma::Extent part{free_.offset, std::min(most, free_.bytes)};
    free_ = {part.end(), free_.bytes - part.bytes};
    ++loans_;
    return part;
  }

  /// A part that is not the last stays unused until all have come back.
  void give_back(rma::Extent part) {
    if (part.end() == free_.offset) free_ = {part.offset, part.bytes + free_.bytes};
    if (--loans_ == 0) lender_.take_back();
  }

  [[nodiscard]] bool recalled() { return loans_ > 0 && lender_.wants_back(); }

 private:
  RecallingLender& lender_;
  rma::Extent free_;
  int loans_ = 0;
};

}  // namespace tilecast::lib
