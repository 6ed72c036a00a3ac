// A few equal runs of MPB lines, which teams that own none lease while they are busy.
//
// A lease is the same run on all of a team's members. They get it by two votes: one chooses the
// run, and one confirms that each has claimed it. They lose it without a message, because a team
// that is idle reads none. The run's first line holds a word that only its own core writes:
//
//   held        the team may be using these lines.
//   offered n   the team has finished n calls here, and will not begin another before `withdraw`.
//   taking n    as offered, while this core reads the other members' words.
//   ended       the lease is over. So it is if the word has another lease's serial number.
//
// The invariant: a lease ends only if all members have offered it after the same call, and then
// none of them uses its lines again. A core that takes writes `taking` and then reads all words,
// and one that withdraws writes `held` and then reads all words. As in Dekker's algorithm, at least
// one sees the other: the taker gives up, or the other waits for its verdict. A taker never waits.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "lib/runtime/backend.hpp"
#include "rma/access/access.hpp"

namespace tilecast::lib {

/// A team, as its pool sees it.
class Leaseholder {
 public:
  /// If the team is idle on this core, it promises to withdraw before it next uses its lines, and
  /// returns the number of calls that it has made.
  virtual std::optional<std::uint64_t> offer_lease() = 0;
  virtual void lose_lease() = 0;

 protected:
  ~Leaseholder() = default;
};

template <mpb::Port P>
class LeasePool {
 public:
  static constexpr std::size_t capacity = 3;

  /// What a member brings to the first vote, which finds the largest of each word.
  struct Ballot {
    std::array<std::uint64_t, capacity> costs;  ///< Of taking each run.
    std::uint64_t serial;                       ///< Of the latest lease.
    std::uint64_t bytes;                        ///< Of a lease; zero without a pool.
  };

  LeasePool(P& port, Backend& backend) : port_(port), backend_(backend) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  /// With its first line.
  [[nodiscard]] rma::Extent run(std::size_t index) const { return entries_[index].run; }
  /// What a team gets of it.
  [[nodiscard]] rma::Extent lines(std::size_t index) const {
    const std::uint32_t line = port_.chip().line_bytes;
    return {run(index).offset + line, run(index).bytes - line};
  }

  /// All cores that share the pool add the same runs in the same order.
  void add(rma::Extent run) {
    entries_[size_++] = {.run = run};
    port_.write_flag({{port_.core(), run.offset}, 0});
  }

  /// While it is closed, no team can get a lease.
  void set_closed(bool closed) { closed_ = closed; }

  /// Only when no core has a team that could use it.
  void clear() {
    for (Entry& entry : entries()) forget_members(entry);
    size_ = 0;
  }

  /// Offers every lease whose team is idle. Busy teams withdraw, so the oldest offer is that of the
  /// least recently used.
  Ballot ballot() {
    Ballot ballot{.costs = {}, .serial = 0, .bytes = size_ > 0 ? lines(0).bytes : 0};
    ballot.costs.fill(unavailable);
    ++ballots_;
    for (std::size_t index = 0; index < size_ && !closed_; ++index) {
      Entry& entry = entries_[index];
      if (entry.state == State::held) {
        if (const auto calls = entry.holder->offer_lease()) offer(entry, *calls, ballots_);
      }
      if (entry.state == State::ended) ballot.costs[index] = 0;
      if (entry.state == State::offered) {
        ballot.costs[index] = unavailable - 1 - (ballots_ - entry.offered_at);
      }
      ballot.serial = std::max(ballot.serial, entry.serial);
    }
    return ballot;
  }

  /// The run that all members choose. Teams that vote at once should have different `first`s.
  static std::optional<std::size_t> cheapest(const Ballot& agreed, std::size_t first) {
    std::size_t best = first % capacity;
    for (std::size_t index = 0; index < capacity; ++index) {
      if (agreed.costs[index] < agreed.costs[best]) best = index;
    }
    return agreed.costs[best] != unavailable ? std::optional(best) : std::nullopt;
  }

  /// False if the run's last lease cannot end yet, or if another team has been quicker.
  bool claim(std::size_t index, const Ballot& agreed, Leaseholder& holder,
             const rma::Group& group) {
    Entry& entry = entries_[index];
    if (entry.serial > agreed.serial || entry.state == State::held) return false;
    if (entry.state == State::offered && !take(entry)) {
      entry.offered_at = ballots_;  // So that the next vote tries another.
      return false;
    }
    // A copy, because the lease may outlast the team.
    const auto count = static_cast<std::size_t>(group.size);
    entry.members = {static_cast<int*>(reserve_private(backend_, count * sizeof(int))), count};
    for (std::size_t rank = 0; rank < count; ++rank) {
      entry.members[rank] = group.core(static_cast<int>(rank));
    }
    entry.holder = &holder;
    entry.serial = agreed.serial + 1;
    publish(entry, State::held);
    return true;
  }

  /// Undoes `claim`, if another member's has failed.
  void abandon(std::size_t index) {
    entries_[index].holder = nullptr;
    end(entries_[index]);
  }

  /// The holder is destroyed on this core, after so many calls. Other members may lag behind.
  void leave(std::size_t index, std::uint64_t calls) {
    entries_[index].holder = nullptr;
    offer(entries_[index], calls, 0);
  }

  /// Takes back this core's offer. If that is too late, the holder loses its lease.
  [[gnu::noinline]] void withdraw(std::size_t index) {
    Entry& entry = entries_[index];
    publish_before_reads(entry, State::held);
    for (const int core : entry.members) {
      const mpb::Address flag{core, entry.run.offset};
      mpb::FlagValue word = port_.read_flag(flag);
      while (!has_ended(entry, word) && state_in(word) == State::taking) {
        word = rma::wait(port_, {flag, word, mpb::Until::different});
      }
      if (has_ended(entry, word)) return end(entry);
    }
  }

 private:
  enum class State : std::uint8_t { ended, held, offered, taking };

  struct Entry {
    rma::Extent run;
    State state = State::ended;
    std::uint64_t serial = 0;  ///< It rises with each lease of this run.
    std::uint64_t calls = 0;
    std::uint64_t offered_at = 0;   ///< In ballots.
    Leaseholder* holder = nullptr;  ///< Null once it is destroyed.
    std::span<int> members = {};
  };

  static constexpr std::uint64_t unavailable = UINT64_MAX;

  // A word is | serial | calls | state |. Idle members are far fewer than 2^20 calls apart.
  static constexpr unsigned state_bits = 2;
  static constexpr unsigned serial_shift = 22;

  static mpb::FlagValue word_for(const Entry& entry, State state) {
    const std::uint64_t calls = (entry.calls << state_bits) % (std::uint64_t{1} << serial_shift);
    return entry.serial << serial_shift | calls | static_cast<std::uint64_t>(state);
  }
  static State state_in(mpb::FlagValue word) {
    return static_cast<State>(word % (1U << state_bits));
  }
  static bool has_ended(const Entry& entry, mpb::FlagValue word) {
    return word >> serial_shift != entry.serial || state_in(word) == State::ended;
  }

  [[nodiscard]] std::span<Entry> entries() { return std::span(entries_).first(size_); }

  void publish(Entry& entry, State state) {
    entry.state = state;
    port_.write_flag({{port_.core(), entry.run.offset}, word_for(entry, state)});
  }

  /// Reading the word back shows that a posted write has landed. The fence does as much for a
  /// processor's store buffer.
  void publish_before_reads(Entry& entry, State state) {
    publish(entry, state);
    rma::wait(port_, {{port_.core(), entry.run.offset}, word_for(entry, state), mpb::Until::equal});
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }

  void offer(Entry& entry, std::uint64_t calls, std::uint64_t at) {
    entry.calls = calls;
    entry.offered_at = at;
    publish(entry, State::offered);
  }

  /// Ends the lease if all its members have offered it, or if one has ended it already.
  bool take(Entry& entry) {
    publish_before_reads(entry, State::taking);
    for (const int core : entry.members) {
      const mpb::FlagValue word = port_.read_flag({core, entry.run.offset});
      if (has_ended(entry, word)) break;
      if (word != word_for(entry, State::offered) && word != word_for(entry, State::taking)) {
        publish(entry, State::offered);
        return false;
      }
    }
    end(entry);
    return true;
  }

  void end(Entry& entry) {
    publish(entry, State::ended);
    forget_members(entry);
    if (entry.holder != nullptr) std::exchange(entry.holder, nullptr)->lose_lease();
  }

  void forget_members(Entry& entry) {
    backend_.arena().release(std::exchange(entry.members, {}).data());
  }

  P& port_;
  Backend& backend_;
  std::array<Entry, capacity> entries_{};
  std::size_t size_ = 0;
  std::uint64_t ballots_ = 0;
  bool closed_ = false;
};

}  // namespace tilecast::lib
