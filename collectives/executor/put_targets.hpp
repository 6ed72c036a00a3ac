// Where the peers' outputs lie, in a zero-copy call on a chip with posted writes. Each core decides
// alone whether it takes puts. One that does not gets those transfers through slots.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "base/memory/uninitialised.hpp"
#include "collectives/schedule/pacing.hpp"
#include "collectives/schedule/task.hpp"
#include "rma/channel/address_line.hpp"

namespace tilecast::collectives {

struct KnownOutput {
  int rank = -1;
  mpb::Address output;
};

/// The last that were read. If two of a core's peers evicted each other, it would read an address
/// for each chunk, and hold up the whole pipeline.
using KnownOutputs = base::Uninitialised<KnownOutput, 32>;

/// A core asks only for the output of a peer that still waits for its data. That peer cannot have
/// begun another call, and so cannot have changed its address line.
template <mpb::Port P>
class PutTargets {
 public:
  PutTargets(rma::Channel<P>& channel, rma::AddressLine<P>& line, KnownOutputs& known)
      : channel_(channel), line_(line), known_(known) {}

  /// `step` is working space.
  void begin(const Schedule& schedule, const Problem& problem, const Buffers& buffers, int rank,
             Step& step) {
    const mpb::Address output = channel_.port().expose(buffers.output);
    takes_puts_ = output && !is_swap(problem, buffers);
    line_.publish(takes_puts_ ? std::optional(rma::BufferOffsets{.output = output.offset})
                              : std::nullopt);
    reads_ = 0;
    read_ahead(schedule, problem, rank, step);
  }

  [[nodiscard]] bool takes_puts() const { return takes_puts_; }

  /// Empty until the peer has begun the call. Nowhere if it takes no puts.
  std::optional<mpb::Address> output_of(int rank, const rma::WaitMode& mode) {
    using Answer = typename rma::AddressLine<P>::Answer;
    if (const KnownOutput* known = find(rank)) return known->output;
    const Answer answer = line_.await(rank, mode);
    if (answer == Answer::not_yet) return std::nullopt;
    KnownOutput& known = known_[reads_++ % known_.size()] = {rank, {}};
    if (answer == Answer::yes) {
      known.output = {channel_.group().core(rank),
                      static_cast<std::size_t>(line_.offer_of(rank).output), mpb::Space::remote};
    }
    return known.output;
  }

 private:
  [[nodiscard]] const KnownOutput* find(int rank) const {
    const std::span known = std::span(known_.data(), std::min(reads_, known_.size()));
    const auto found = std::ranges::find(known, rank, &KnownOutput::rank);
    return found != known.end() ? &*found : nullptr;
  }

  /// In a pipeline, a read at each core's first send would add to the time of every hop. So all
  /// cores read their first peers' addresses at the start, while they have nothing to forward.
  void read_ahead(const Schedule& schedule, const Problem& problem, int rank, Step& step) {
    constexpr int most_steps = 64;
    const std::size_t steps = schedule.shape(problem).steps;
    int reads = 0;
    std::size_t index = 0;
    for (int count = 0; count < most_steps && index < steps; ++count) {
      schedule.step(problem, rank, index, step);
      // The source of the data must not delay it.
      if (index == 0 && !step.sends().empty()) return;
      for (const Send& send : step.sends()) {
        const int peer = send.endpoint.peer;
        if (send.endpoint.path != Path::put || find(peer) != nullptr) continue;
        if (++reads > most_address_reads_ahead || !output_of(peer, rma::WaitMode::poll())) return;
      }
      index = std::max(step.next(), index + 1);
    }
  }

  rma::Channel<P>& channel_;
  rma::AddressLine<P>& line_;
  KnownOutputs& known_;
  bool takes_puts_ = false;
  std::size_t reads_ = 0;
};

}  // namespace tilecast::collectives
