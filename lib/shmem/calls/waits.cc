#include "lib/shmem/calls/waits.hpp"

#include <array>
#include <compare>
#include <cstring>
#include <optional>

#include "base/hash/scramble.hpp"
#include "base/host/pause.hpp"
#include "base/memory/uninitialised.hpp"

namespace tilecast::shmem {
namespace {

using Kind = mpb::Event::Kind;

/// A wait for more words than this polls them.
constexpr std::size_t most_watches = configuration::small ? 2 : 256;

/// `bits` may hold more than the variable, above it.
bool holds(const Comparison& comparison, std::uint64_t bits, std::uint64_t value) {
  const std::size_t unused = 64 - 8 * comparison.bytes;
  const std::uint64_t sign = comparison.is_signed ? std::uint64_t{1} << 63U : 0;
  const std::strong_ordering order = (bits << unused ^ sign) <=> (value << unused ^ sign);
  switch (comparison.cmp) {
    case SHMEM_CMP_EQ:
      return std::is_eq(order);
    case SHMEM_CMP_NE:
      return std::is_neq(order);
    case SHMEM_CMP_GT:
      return std::is_gt(order);
    case SHMEM_CMP_GE:
      return std::is_gteq(order);
    case SHMEM_CMP_LT:
      return std::is_lt(order);
    case SHMEM_CMP_LE:
      return std::is_lteq(order);
    default:
      process.backend->fail(comparison.cmp, " is none of the SHMEM_CMP_ constants");
  }
}

/// Another thread's store wakes nobody, and neither does a put to the MPB.
bool may_sleep_on(mpb::Address variable) { return variable.in_remote_memory() && has_one_thread(); }

void note_observed(mpb::Address variable, const Comparison& comparison) {
  note({.kind = Kind::observed, .lines = variable, .bytes = comparison.bytes});
}

/// The short path of a wait, for a PE with a processor of its own. Empty if it has not ended soon.
[[gnu::no_sanitize_address]] std::optional<std::uint64_t> spin_on(const void* variable,
                                                                  const Comparison& comparison,
                                                                  std::uint64_t value) {
  constexpr int most_polls = 128;
  const mpb::Address own = direct_twin(SHMEM_CTX_DEFAULT, variable, comparison.bytes, 0);
  if (!own || process.backend->chip().oversubscribed() ||
      (own.offset & (comparison.bytes - 1)) != 0 || comparison.cmp < SHMEM_CMP_EQ ||
      comparison.cmp > SHMEM_CMP_LE) {
    return std::nullopt;
  }
  const auto* const word = reinterpret_cast<const std::uint64_t*>(
      static_cast<const std::byte*>(variable) - own.offset % mpb::flag_bytes);
  for (int polls = 0; polls < most_polls; ++polls, base::pause_processor()) {
    const std::uint64_t bits = __atomic_load_n(word, __ATOMIC_ACQUIRE) >> mpb::shift_of(own);
    if (holds(comparison, bits, value)) return bits;
  }
  return std::nullopt;
}

/// One call's view of an array.
class WaitSet {
 public:
  WaitSet(Site site, const Variables& variables)
      : call_(site, SHMEM_CTX_DEFAULT, world(site).rank), variables_(variables) {
    if (variables.count == 0) return;
    static_cast<void>(call_.twin(variables.first, bytes_of(variables.count, each())));
    first_ = call_.word(variables.first, each());
    call_.declare(Kind::relaxed_poll);
  }

  [[nodiscard]] bool includes(std::size_t index) const {
    return variables_.status == nullptr || variables_.status[index] == 0;
  }

  /// False for one that is left out.
  bool is_met(std::size_t index) {
    if (!includes(index)) return false;
    const mpb::Address variable = first_ + index * each();
    const mpb::FlagValue seen = process.backend->access().read_flag(mpb::word_of(variable));
    if (holds(variables_.comparison, seen >> mpb::shift_of(variable), value(index))) {
      note_observed(variable, variables_.comparison);
      return true;
    }
    if (unmet_ < most_watches)
      watches_[unmet_] = {mpb::word_of(variable), seen, mpb::Until::different};
    ++unmet_;
    return false;
  }

  void await_one(std::size_t index) {
    await(call_, first_ + index * each(), variables_.comparison, value(index));
  }

  /// After a pass that has found too little: true if another is due.
  bool again(Mode mode) {
    if (unmet_ == 0) return false;
    if (mode == Mode::non_blocking) {
      call_.relax();
      return false;
    }
    if (unmet_ <= most_watches && may_sleep_on(first_)) {
      process.backend->access().wait_any({&watches_[0], unmet_});
    } else {
      call_.pause();
      call_.declare(Kind::relaxed_poll);
    }
    unmet_ = 0;
    return true;
  }

 private:
  [[nodiscard]] std::size_t each() const { return variables_.comparison.bytes; }
  [[nodiscard]] std::uint64_t value(std::size_t index) const {
    std::uint64_t result = 0;
    std::memcpy(&result,
                static_cast<const std::byte*>(variables_.values) +
                    (variables_.has_own_value ? index * each() : 0),
                each());
    return result;
  }

  RemoteCall call_;
  const Variables& variables_;
  mpb::Address first_;
  std::size_t unmet_ = 0;
  base::Uninitialised<mpb::Watch, most_watches> watches_;
};

/// Where the next search of an array begins, so that each variable gets its turn.
std::size_t& cursor_of(const void* array) {
  static constinit std::array<std::size_t, configuration::small ? 4 : 256> cursors{};
  return cursors[base::scramble(twin_of(array, 1, 0).offset) % cursors.size()];
}

}  // namespace

std::uint64_t await(RemoteCall& call, mpb::Address variable, const Comparison& comparison,
                    std::uint64_t value) {
  lib::Access& access = process.backend->access();
  const mpb::Address word = mpb::word_of(variable);
  call.declare(Kind::relaxed_poll);
  mpb::FlagValue seen = access.read_flag(word);
  while (!holds(comparison, seen >> mpb::shift_of(variable), value)) {
    if (may_sleep_on(word)) {
      seen = access.wait({word, seen, mpb::Until::different});
      continue;
    }
    call.pause();
    call.declare(Kind::relaxed_poll);
    seen = access.read_flag(word);
  }
  note_observed(variable, comparison);
  return seen >> mpb::shift_of(variable);
}

std::uint64_t wait_until(Site site, const void* variable, const Comparison& comparison,
                         std::uint64_t value) {
  if (const std::optional<std::uint64_t> seen = spin_on(variable, comparison, value)) return *seen;
  RemoteCall call(site, SHMEM_CTX_DEFAULT, world(site).rank);
  return await(call, call.word(variable, comparison.bytes), comparison, value);
}

int find_all(Site site, const Variables& variables, Mode mode) {
  WaitSet set(site, variables);
  for (std::size_t index = 0; index < variables.count; ++index) {
    if (!set.includes(index)) continue;
    if (mode == Mode::blocking) {
      set.await_one(index);
    } else if (!set.is_met(index)) {
      set.again(mode);
      return 0;
    }
  }
  return 1;
}

std::size_t find_any(Site site, const Variables& variables, Mode mode) {
  WaitSet set(site, variables);
  std::size_t& cursor = cursor_of(variables.first);
  do {
    for (std::size_t tried = 0, first = cursor; tried < variables.count; ++tried) {
      const std::size_t index = (first + tried) % variables.count;
      if (!set.is_met(index)) continue;
      cursor = index + 1;
      return index;
    }
  } while (set.again(mode));
  return SIZE_MAX;
}

std::size_t find_some(Site site, const Variables& variables, Mode mode, std::size_t* indices) {
  WaitSet set(site, variables);
  std::size_t found = 0;
  do {
    for (std::size_t index = 0; index < variables.count; ++index) {
      if (set.is_met(index)) indices[found++] = index;
    }
  } while (found == 0 && set.again(mode));
  return found;
}

}  // namespace tilecast::shmem
