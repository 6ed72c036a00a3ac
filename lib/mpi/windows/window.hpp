// A window. A rank's part of it is *direct* if it lies in remote memory, where the others reach it
// with the runtime's puts and gets. Any other part is *served*: its owner carries out the accesses
// whenever it is in the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "lib/mpi/messages/request.hpp"

namespace tilecast::mpi {

/// What a rank tells the others of its part.
struct Part {
  mpb::Address memory;  ///< Nowhere unless it is direct.
  mpb::Address lock;
  /// Under --check, remote memory on which the accesses to a served part are repeated, so that the
  /// checker sees them.
  mpb::Address shadow;
  MPI_Aint bytes = 0;
  int unit = 1;
  const void* window = nullptr;  ///< The handle that its owner has.
};

/// What this rank is doing with another's part.
struct Target {
  int lock_type = 0;        ///< 0 unless the program has locked it.
  bool holds_lock = false;  ///< With MPI_MODE_NOCHECK it does not.
  bool in_group = false;    ///< That of MPI_Win_start.
  Transfer post;            ///< Receives its MPI_Win_post.
  /// It has been sent accesses that no reply will confirm.
  bool unconfirmed = false;
  std::vector<Ref<TransferSet>> outstanding;
};

struct Window : ErrorOwner {
  static constexpr Kind own_kind = Kind::window;

  enum class Fence : std::uint8_t { closed, open, used };

  Window() : ErrorOwner(own_kind) {}

  [[nodiscard]] lib::TeamState& team() const { return members->team; }
  [[nodiscard]] std::size_t index_of(int member) const {
    static_cast<void>(members->core_of(member, "target"));
    return static_cast<std::size_t>(member);
  }

  Ref<Communicator> members;
  std::vector<Part> parts;
  std::vector<Target> targets;

  // This rank's part.
  int flavour = MPI_WIN_FLAVOR_CREATE;
  std::byte* base = nullptr;
  Part own;
  mpb::Address allocation;  ///< What the window has allocated for it.
  bool served = false;
  std::map<MPI_Aint, MPI_Aint> attached;  ///< The end of each region, by its first address.
  Bytes shadowed;                         ///< A copy of the part, to find the stores to it.

  // The epochs.
  Fence fence = Fence::closed;
  int locks = 0;
  bool locked_all = false;
  bool started = false;
  Ref<TransferSet> exposure;  ///< From MPI_Win_post to its end.
  unsigned flushes = 0;
};

Window& window_of(MPI_Win handle);

/// Tells the checker how the call's accesses to `target` are ordered.
inline void declare(mpb::Event::Kind kind, int core, const Target& target,
                    std::span<const std::byte> source = {}) {
  note({.kind = kind, .lines = {core, 0}, .buffer = source, .context = number_of(&target)});
}

/// Fails unless an epoch lets this rank access the target, and waits for its MPI_Win_post.
void require_access(Call& call, Window& window, std::size_t rank);
/// Waits until the program may use the buffers of its accesses to the target again.
void complete_locally(Call& call, Target& target);
/// Fails if an epoch is open that needs a further call to end it.
void require_no_epoch(const Window& window);

inline constexpr std::size_t lock_bytes = 3 * sizeof(std::uint64_t);
void acquire_lock(Call& call, mpb::Address lock, bool exclusive);
void release_lock(mpb::Address lock, bool exclusive);

}  // namespace tilecast::mpi
