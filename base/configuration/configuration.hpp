// The limits that a port sets when it builds the portable core. All of an image's files must be
// compiled with the same values. docs/small.md describes them.
#pragma once

#include <cstddef>

#ifndef TILECAST_SMALL
#define TILECAST_SMALL 0
#endif
#ifndef TILECAST_STEP_WIDTH
#define TILECAST_STEP_WIDTH (TILECAST_SMALL ? 2 : 64)
#endif
#ifndef TILECAST_ARENA_BYTES
#define TILECAST_ARENA_BYTES (TILECAST_SMALL ? 64 : 1 << 20)
#endif
#ifndef TILECAST_MOST_BLOCKS
#define TILECAST_MOST_BLOCKS 8
#endif

namespace tilecast::configuration {

/// Plans are compiled in, and there is only the world, with blocking calls and no messages.
inline constexpr bool small = TILECAST_SMALL != 0;
/// The most sends, and the most receives, that a core can hold for one step.
inline constexpr std::size_t step_width = TILECAST_STEP_WIDTH;
/// Each core's private memory on bare metal. In the small configuration it is only scratch space.
inline constexpr std::size_t arena_bytes = TILECAST_ARENA_BYTES;
/// The buffers, flags and symmetric blocks that can exist at once, where a table holds them.
inline constexpr std::size_t most_blocks = TILECAST_MOST_BLOCKS;

}  // namespace tilecast::configuration
