// A schedule as the engine sees it on one core: chunks to offer, and chunks to take.
//
// A step is cut into ticks, in each of which every transfer moves one chunk. A tick's offers come
// before its takes. Offers may also run ahead, but never past a take that has yet to write their
// data.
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
  std::uint32_t lanes = 1;  ///< The positions in each tick.
  bool hears_from_all = false;
};

struct SendChunk {
  Block block;
  std::uint64_t tick = 0;  ///< From the start of the schedule; the same on every core.
  std::uint32_t lane = 0;
  int peer = 0;  ///< The first of its readers.
  mpb::Direction link = mpb::Direction::any;
};

/// One chunk of a `Receive`.
struct RecvChunk {
  Block into;
  Block operand;
  std::uint64_t tick = 0;
  std::uint32_t lane = 0;
  int peer = 0;
  Combine combine = Combine::none;
  Block source;
};

/// A reader is named by the send that is meant for it, or by its rank alone.
inline int rank_of(const Send& reader) { return reader.endpoint.peer; }
using rma::rank_of;

/// Two cursors, one over a call's offers and one over its takes.
template <class C>
concept ChunkSource = requires(C& chunks) {
  { chunks.course() } -> std::same_as<const ChunkPlan&>;

  { chunks.sending() } -> std::same_as<bool>;
  { chunks.offer() } -> std::same_as<const SendChunk&>;
  { rank_of(chunks.readers().front()) } -> std::same_as<int>;
  chunks.offered();

  { chunks.receiving() } -> std::same_as<bool>;
  { chunks.take() } -> std::same_as<const RecvChunk&>;
  chunks.taken();

  // Of an offer that is not yet due: its data is final,
  { chunks.offer_is_early() } -> std::same_as<bool>;
  // or it is the very chunk that the next take finishes,
  { chunks.offer_relays_take() } -> std::same_as<bool>;
  // and after such a relay nothing would read that chunk from private memory.
  { chunks.take_is_transient() } -> std::same_as<bool>;
};

/// True if the next offer must go before the next take.
template <ChunkSource C>
bool offer_is_due(const C& chunks) {
  return chunks.sending() && (!chunks.receiving() || chunks.offer().tick <= chunks.take().tick);
}

}  // namespace tilecast::collectives
