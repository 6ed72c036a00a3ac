// How far the executor works ahead on a chip with DMA. The planner's dry runs follow it.
#pragma once

namespace tilecast::collectives {

/// How many ticks a paced send may be ahead of the receives. `Shape::put_lead` is that of a put.
inline constexpr int slot_lead = 1;

/// The most peers whose addresses a core reads at the start of a zero-copy call.
inline constexpr int most_address_reads_ahead = 6;

}  // namespace tilecast::collectives
