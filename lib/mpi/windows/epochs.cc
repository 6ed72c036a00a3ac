// The calls that open and close epochs, and that complete accesses.
//
// A call that does both completes the accesses in one `Call`, and tells the other ranks in a
// second. Between the two the checker sees what has arrived, and counts it to the epoch that ends.
#include <atomic>
#include <utility>

#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/windows/server.hpp"

namespace tilecast::mpi {
namespace {

using Noted = mpb::Event::Kind;

enum class Signal : std::uint8_t { post, complete };

lib::Envelope envelope(const Window& window, Signal signal, int rank) {
  return {.context = context_of(Traffic::epochs, window.team().id),
          .core = window.team().group.core(rank),
          .tag = static_cast<int>(signal)};
}

void require(bool condition, const char* otherwise) {
  if (!condition) fail(MPI_ERR_RMA_SYNC, "%s", otherwise);
}

void require_only(int assertions, int allowed) {
  if ((assertions & ~allowed) == 0) return;
  fail(MPI_ERR_ASSERT, "the assertions %d are none that this call takes", assertions & ~allowed);
}

void require_no_access_epoch(const Window& window) {
  require(window.locks == 0, "this rank still holds a lock of the window");
  require(!window.started, "MPI_Win_complete has not ended the epoch of MPI_Win_start");
}

/// A fence that no access has followed opens no epoch.
void leave_fences(Window& window) {
  require(window.fence != Window::Fence::used, "no MPI_Win_fence has ended the last accesses");
  window.fence = Window::Fence::closed;
}

/// Some consecutive ranks.
struct Ranks {
  std::size_t first;
  std::size_t end;
};

Ranks all_of(const Window& window) { return {0, window.targets.size()}; }

Ranks only(const Window& window, int rank) {
  return rank == MPI_PROC_NULL ? Ranks{0, 0}
                               : Ranks{window.index_of(rank), window.index_of(rank) + 1};
}

/// Completes this rank's accesses to them. Without `remotely`, only its own buffers are free again.
void flush(Site site, Window& window, Ranks ranks, bool remotely) {
  Call call(site, window.team(), mpb::CallKind::wait);
  for (std::size_t rank = ranks.first; remotely && rank < ranks.end; ++rank) {
    if (!window.targets[rank].unconfirmed) continue;
    const Ref<TransferSet> transfers = new TransferSet(&window, window.team());
    request_access(call, window, rank, {{Update::Kind::flush, true}}, *transfers);
    transfers->begin(call);
    window.targets[rank].outstanding.push_back(transfers);
  }
  process.backend->access().quiet();
  for (std::size_t rank = ranks.first; rank < ranks.end; ++rank) {
    complete_locally(call, window.targets[rank]);
    if (remotely) declare(Noted::quiet, 0, window.targets[rank]);
  }
  // A later load must not pass this rank's stores, or two ranks could each miss the other's.
  if (remotely) std::atomic_thread_fence(std::memory_order_seq_cst);
  // Programs wait in loops of gets and flushes, for a rank that may need this one or its processor.
  ++window.flushes % 16 == 0 ? call.relax() : process.backend->progress().poll();
}

void flush_locked(Site site, Window& window, Ranks ranks, bool remotely) {
  if (ranks.first == ranks.end) return;
  const bool one = ranks.end - ranks.first == 1;
  require(one ? window.targets[ranks.first].lock_type != 0 : window.locks > 0,
          "this rank has not locked the window");
  flush(site, window, ranks, remotely);
}

void lock(Site site, Window& window, Ranks ranks, int type, int assertions) {
  require_only(assertions, MPI_MODE_NOCHECK);
  require(!window.started, "MPI_Win_complete has not ended the epoch of MPI_Win_start");
  leave_fences(window);
  for (std::size_t rank = ranks.first; rank < ranks.end; ++rank) {
    Target& target = window.targets[rank];
    require(target.lock_type == 0, "this rank has locked that window already");
    target.lock_type = type;
    target.holds_lock = assertions == 0;
    ++window.locks;
    if (!target.holds_lock) continue;
    const mpb::Address word = window.parts[rank].lock;
    Call call(site, window.team(), mpb::CallKind::access, word.core);
    if (rank > ranks.first) call.mark_as(CallPart::extra);
    acquire_lock(call, word, type == MPI_LOCK_EXCLUSIVE);
  }
}

void unlock(Site site, Window& window, Ranks ranks) {
  flush_locked(site, window, ranks, /*remotely=*/true);
  const Call call(site, window.team(), mpb::CallKind::access);
  if (ranks.first != ranks.end) call.mark_as(CallPart::extra);
  for (std::size_t rank = ranks.first; rank < ranks.end; ++rank) {
    Target& target = window.targets[rank];
    const bool exclusive = std::exchange(target.lock_type, 0) == MPI_LOCK_EXCLUSIVE;
    --window.locks;
    if (target.holds_lock) release_lock(window.parts[rank].lock, exclusive);
  }
}

void await_post(Call& call, Target& target) {
  if (target.post.pending() == nullptr) return;
  call.wait_until([&] { return target.post.complete(); });
  target.post.finish(call);
}

void post(Site site, Window& window, MPI_Group group, int assertions) {
  const std::vector<int> origins = ranks_in(*window.members, group_of(group));
  require_only(assertions, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);
  require(!window.exposure, "MPI_Win_wait has not ended the epoch of the last MPI_Win_post");
  leave_fences(window);
  const Call call(site, window.team(), mpb::CallKind::access);
  window.exposure = new TransferSet(nullptr, window.team());
  for (const int origin : origins) {
    window.exposure->add().receive(call, Transfer::Owner::library,
                                   envelope(window, Signal::complete, origin), data_of({}));
    if ((assertions & MPI_MODE_NOCHECK) != 0) continue;
    window.exposure->add().send(call, envelope(window, Signal::post, origin), {});
  }
  window.exposure->begin(call);
}

/// It waits for a target's post only at the first access to that.
void start(Site site, Window& window, MPI_Group group, int assertions) {
  const std::vector<int> ranks = ranks_in(*window.members, group_of(group));
  require_only(assertions, MPI_MODE_NOCHECK);
  require_no_access_epoch(window);
  leave_fences(window);
  window.started = true;
  const Call call(site, window.team(), mpb::CallKind::access);
  for (const int rank : ranks) {
    Target& target = window.targets[static_cast<std::size_t>(rank)];
    target.in_group = true;
    if (assertions != 0) continue;
    target.post.receive(call, Transfer::Owner::library, envelope(window, Signal::post, rank),
                        data_of({}));
  }
}

void complete(Site site, Window& window) {
  require(window.started, "MPI_Win_start has opened no epoch");
  flush(site, window, all_of(window), /*remotely=*/true);
  Call call(site, window.team(), mpb::CallKind::wait);
  call.mark_as(CallPart::extra);
  const Ref<TransferSet> signals = new TransferSet(nullptr, window.team());
  for (int rank = 0; rank < window.size; ++rank) {
    Target& target = window.targets[static_cast<std::size_t>(rank)];
    if (!std::exchange(target.in_group, false)) continue;
    await_post(call, target);
    signals->add().send(call, envelope(window, Signal::complete, rank), {});
  }
  signals->begin(call);
  signals->await(call);
  window.started = false;
}

bool end_exposure(Site site, Window& window, bool waits) {
  const Ref<TransferSet> exposure = window.exposure;
  require(static_cast<bool>(exposure), "MPI_Win_post has opened no epoch");
  Call call(site, window.team(), mpb::CallKind::wait);
  process.backend->progress().poll();
  if (!waits && !exposure->complete()) {
    call.relax();
    return false;
  }
  exposure->await(call);
  window.exposure = {};
  return true;
}

}  // namespace

void require_access(Call& call, Window& window, std::size_t rank) {
  Target& target = window.targets[rank];
  if (target.lock_type != 0) return;
  if (target.in_group) return await_post(call, target);
  if (window.fence == Window::Fence::closed) {
    fail(MPI_ERR_RMA_SYNC, "no fence, lock or MPI_Win_start has opened an epoch for rank %zu",
         rank);
  }
  window.fence = Window::Fence::used;
}

// Other threads may add accesses, or complete them, while this one waits.
void complete_locally(Call& call, Target& target) {
  while (!target.outstanding.empty()) {
    const Ref<TransferSet> last = target.outstanding.back();
    last->await(call);
    if (!target.outstanding.empty() && target.outstanding.back().get() == last.get()) {
      target.outstanding.pop_back();
    }
  }
}

void require_no_epoch(const Window& window) {
  require_no_access_epoch(window);
  require(!window.exposure, "MPI_Win_wait has not ended the epoch of MPI_Win_post");
}

DEFINE(Win_fence, (int assertions, MPI_Win win), {
  Window& window = window_of(win);
  require_only(assertions, MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                               MPI_MODE_NOSUCCEED | MPI_MODE_NOCHECK);
  require_no_epoch(window);
  flush(site, window, all_of(window), /*remotely=*/true);
  {
    Call call(site, window.team(), mpb::CallKind::collective);
    call.mark_as(CallPart::extra);
    call.barrier(window.team());
  }
  window.fence =
      (assertions & MPI_MODE_NOSUCCEED) != 0 ? Window::Fence::closed : Window::Fence::open;
})

DEFINE(Win_post, (MPI_Group group, int assertions, MPI_Win win),
       post(site, window_of(win), group, assertions))

DEFINE(Win_start, (MPI_Group group, int assertions, MPI_Win win),
       start(site, window_of(win), group, assertions))

DEFINE(Win_complete, (MPI_Win win), complete(site, window_of(win)))

DEFINE(Win_wait, (MPI_Win win), end_exposure(site, window_of(win), /*waits=*/true))

DEFINE(Win_test, (MPI_Win win, int* flag), {
  int& ended = AT(flag);
  ended = end_exposure(site, window_of(win), /*waits=*/false) ? 1 : 0;
})

DEFINE(Win_lock, (int type, int rank, int assertions, MPI_Win win), {
  Window& window = window_of(win);
  if (type != MPI_LOCK_SHARED && type != MPI_LOCK_EXCLUSIVE) {
    fail(MPI_ERR_LOCKTYPE, "%d is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE", type);
  }
  lock(site, window, only(window, rank), type, assertions);
})

DEFINE(Win_unlock, (int rank, MPI_Win win), {
  Window& window = window_of(win);
  require(!window.locked_all, "only MPI_Win_unlock_all ends the epoch of MPI_Win_lock_all");
  unlock(site, window, only(window, rank));
})

DEFINE(Win_lock_all, (int assertions, MPI_Win win), {
  Window& window = window_of(win);
  require_no_access_epoch(window);
  lock(site, window, all_of(window), MPI_LOCK_SHARED, assertions);
  window.locked_all = true;
})

DEFINE(Win_unlock_all, (MPI_Win win), {
  Window& window = window_of(win);
  require(std::exchange(window.locked_all, false), "MPI_Win_lock_all has opened no epoch");
  unlock(site, window, all_of(window));
})

DEFINE(Win_flush, (int rank, MPI_Win win),
       flush_locked(site, window_of(win), only(window_of(win), rank), /*remotely=*/true))

DEFINE(Win_flush_all, (MPI_Win win),
       flush_locked(site, window_of(win), all_of(window_of(win)), /*remotely=*/true))

DEFINE(Win_flush_local, (int rank, MPI_Win win),
       flush_locked(site, window_of(win), only(window_of(win), rank), /*remotely=*/false))

DEFINE(Win_flush_local_all, (MPI_Win win),
       flush_locked(site, window_of(win), all_of(window_of(win)), /*remotely=*/false))

// A program that polls its own window calls this between its loads. The checker cannot see those,
// so it takes all that has been written there as seen.
DEFINE(Win_sync, (MPI_Win win), {
  const Window& window = window_of(win);
  Call call(site, window.team(), mpb::CallKind::access);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  call.relax();
  if (const mpb::Address own = window.own.memory ? window.own.memory : window.own.shadow) {
    note({.kind = Noted::observed,
          .lines = own,
          .bytes = static_cast<std::size_t>(window.own.bytes)});
  }
})

}  // namespace tilecast::mpi
