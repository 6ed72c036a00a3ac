// Who last wrote each byte of an MPB, and who has read it since. Bytes with the same history share
// a record, so a long move costs no more than a short one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <vector>

#include "emulator/check/vector_clock.hpp"
#include "emulator/check/report.hpp"

namespace tilecast::emulator::check {

struct Access {
  enum class Kind : std::uint8_t {
    read,
    write,
    store,        ///< Through a plain pointer, after the call `site`.
    shared_flag,  ///< A write of a flag whose protocol may let several cores write at once.
    own_flag,     ///< ... of one that the program sets and clears.
    signal,       ///< ... that adds one to a counter.
  };
  /// The tick of what has yet to end, such as a started move. No core has heard of it.
  static constexpr Tick under_way = UINT64_MAX;

  Kind kind = Kind::read;
  Site site;
  Range range;
  Tick tick = 0;
  std::uint64_t number = 0;  ///< Rises with each access of the job.
  mpb::FlagValue value = 0;
  Tick drained = 0;  ///< When its last line left the write-combine buffer, if it was ever there.
  std::vector<bool> changed = {};  ///< For stores: by byte of `range`.

  [[nodiscard]] bool touches(std::uint32_t offset) const {
    return changed.empty() || changed[offset - range.begin];
  }
  [[nodiscard]] bool is_flag() const { return kind >= Kind::shared_flag; }
};

class History {
 public:
  using Entry = std::shared_ptr<const Access>;

  /// Shows `visit` the writes that a read sees.
  template <class Visit>
  void read(const Entry& access, Visit visit) {
    const auto end = cut(access->range.end);
    for (auto stretch = cut(access->range.begin); stretch != end; ++stretch) {
      auto& [writer, readers] = stretch->second;
      if (writer != nullptr) visit(*writer);
      // Whatever follows a core's read follows its earlier ones too, if they are complete.
      std::erase_if(readers, [&](const Entry& earlier) {
        return earlier->site.core == access->site.core && earlier->tick != Access::under_way;
      });
      readers.push_back(access);
    }
  }

  /// Shows `visit` the accesses that a write must follow.
  template <class Visit>
  void write(const Entry& access, Visit visit) {
    const auto end = cut(access->range.end);
    const auto first = cut(access->range.begin);
    for (auto stretch = first; stretch != end; ++stretch) {
      for (const Entry& reader : stretch->second.readers) visit(*reader);
      if (stretch->second.writer != nullptr) visit(*stretch->second.writer);
    }
    stretches_.erase(std::next(first), end);
    first->second.writer = access;
    first->second.readers.clear();
  }

 private:
  struct Stretch {
    Entry writer;
    std::vector<Entry> readers;
  };
  /// By first byte. Each lasts until the next.
  using Stretches = std::map<std::uint32_t, Stretch>;

  /// The stretch that begins at `offset`.
  Stretches::iterator cut(std::uint32_t offset) {
    const auto around = std::prev(stretches_.upper_bound(offset));
    if (around->first == offset) return around;
    return stretches_.emplace_hint(std::next(around), offset, around->second);
  }

  Stretches stretches_{{0, {}}};
};

}  // namespace tilecast::emulator::check
