// How far the executor works ahead on a chip with DMA. The planner's dry runs follow it.
#pragma once

namespace tilecast::collectives {

/// How many ticks a paced send may be ahead of the receives. `Shape::put_lead` is that of a put.
inline constexpr int slot_lead = 1;

/// A transient chunk that is held in its slot is forwarded two ticks after its own. The core frees
/// the slot when it has received this many more ticks, by when that move should be complete.
inline constexpr int held_ticks = 2;

/// Chunks are held only if each lane has so many slots. With fewer, the chunks that come back from
/// a receiver never show its credit in time, and polling for it costs more than holding saves.
inline constexpr int holding_depth = 4 + held_ticks;

/// The most peers whose addresses a core reads at the start of a zero-copy call.
inline constexpr int most_address_reads_ahead = 6;

}  // namespace tilecast::collectives
