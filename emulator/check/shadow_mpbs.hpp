// The checker's shadow state of every MPB, and the rules that each access must obey. A broken rule
// ends the job with a report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "emulator/check/allocations.hpp"
#include "emulator/check/history.hpp"
#include "emulator/check/visibility.hpp"

namespace tilecast::emulator::check {

class ShadowMpbs {
 public:
  ShadowMpbs(MpbContents& contents, std::size_t cores, std::uint32_t line_bytes);

  [[nodiscard]] Allocations& allocations(int core) { return of(core).allocations; }
  [[nodiscard]] bool belongs_to_program(const Range& range) const;

  // `clock` is that of the core that makes the access.
  void read(const History::Entry& access, const VectorClock& clock, const LineCache& cache);
  void write(const History::Entry& access, const VectorClock& clock);

  /// Reports a use after free. Only for addresses that the program itself has passed.
  void require_allocated(const Access& access) const;
  void require_uncached(const Access& write, const LineCache& cache) const;
  /// The report for a read of lines that nobody has written; otherwise empty.
  [[nodiscard]] std::string unwritten(const Access& read) const;

 private:
  struct Mpb {
    History history;
    Allocations allocations;
  };

  [[nodiscard]] Mpb& of(int core) { return mpbs_[static_cast<std::size_t>(core)]; }
  [[nodiscard]] const Mpb& of(int core) const { return mpbs_[static_cast<std::size_t>(core)]; }

  void require_order(const Access& earlier, const Access& later, const VectorClock& clock) const;
  void require_visible(const Access& write, const Access& read, const VectorClock& clock,
                       const LineCache& cache) const;
  /// A report's line on where the program got these bytes, if it did.
  [[nodiscard]] std::string origin(const Range& range) const;

  std::uint32_t line_bytes_;
  std::vector<Mpb> mpbs_;
};

}  // namespace tilecast::emulator::check
