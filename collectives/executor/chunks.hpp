// A schedule as the executor sees it on one core: chunks to send, and chunks to receive.
//
// A step is cut into ticks. In a tick, each of the step's transfers moves one chunk, and the sends
// come before the receives. Sends may run ahead, but never past a receive that has yet to write
// their data.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "collectives/schedule/step.hpp"
#include "rma/channel/channel.hpp"

namespace tilecast::collectives {

/// What is known of a call before its first chunk moves.
struct ChunkPlan {
  std::uint64_t ticks = 0;
  std::size_t chunk = 0;    ///< The longest on any core; zero if there are only signals.
  std::uint32_t lanes = 1;  ///< The sequence numbers that each tick uses.
  bool hears_from_all = false;
  bool on_credit_line = false;  ///< It has only signals, and they use no cell.
  bool multicasts = false;
  std::uint8_t put_lead = 1;  ///< As in `Shape`.
  bool may_hold = false;      ///< `Shape::buffers_transients`, if each step is one tick.
};

struct SendChunk {
  Block block;
  std::uint64_t tick = 0;  ///< From the start of the schedule; the same on every core.
  std::uint32_t lane = 0;
  int peer = 0;  ///< The first of its readers.
  mpb::Direction hint = mpb::Direction::any;
  bool put = false;   ///< The schedule lets it skip the slots,
  Offset target = 0;  ///< and go to this offset of the peer's output.
};

/// One chunk of a `Receive`.
struct RecvChunk {
  Block into;
  Block operand;
  std::uint64_t tick = 0;
  std::uint32_t lane = 0;
  int peer = 0;
  Combine combine = Combine::none;
  bool put = false;
  bool transient = false;
  Block source;  ///< Of a local copy: all of it, in which this chunk begins `skipped` bytes on.
  Offset skipped = 0;
  Stride stride = {};
};

/// Lets the channel take a chunk's sends as its readers.
inline int rank_of(const Send& reader) { return reader.endpoint.peer; }
using rma::rank_of;

/// Two cursors, one over a call's sends and one over its receives.
template <class C>
concept ChunkSource = requires(C& chunks) {
  { chunks.plan() } -> std::same_as<const ChunkPlan&>;

  { chunks.sending() } -> std::same_as<bool>;
  { chunks.next_send() } -> std::same_as<const SendChunk&>;
  { rank_of(chunks.readers().front()) } -> std::same_as<int>;
  chunks.pop_send();

  { chunks.receiving() } -> std::same_as<bool>;
  { chunks.next_recv() } -> std::same_as<const RecvChunk&>;
  chunks.pop_recv();

  // For a send that is not due yet: its data is final,
  { chunks.send_is_ready() } -> std::same_as<bool>;
  // or it forwards the very chunk that the next receive writes,
  { chunks.send_relays_recv() } -> std::same_as<bool>;
  // and after that nothing reads the chunk from private memory.
  { chunks.recv_is_transient() } -> std::same_as<bool>;
};

/// True if the next send must go before the next receive.
template <ChunkSource C>
bool send_is_due(const C& chunks) {
  return chunks.sending() &&
         (!chunks.receiving() || chunks.next_send().tick <= chunks.next_recv().tick);
}

}  // namespace tilecast::collectives
