// The floor: the plainest hand-written code for each cell, with no library in the way.
//
//   floor one-copy|two-copies PROCESSES [the arguments of contestant.hpp]
//
// Two processes pass a short message in a cache line each way, and a long one through a ring of
// slots. With one-copy their buffers are shared, and each copies half of a long one between two
// barriers. More than two share the CPUs, and have only a barrier: one counter, and sched_yield.
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "bench/peers/contestant.hpp"

namespace tilecast::bench {
namespace {

constexpr int most_processes = 1024;
constexpr std::size_t shortest_copied_once = 16384;
/// The distance between the two processes' shared buffers. Only what is touched takes memory.
constexpr std::size_t buffer_bytes = std::size_t{4} << 30;
constexpr std::size_t slots = 8;
constexpr std::size_t slot_bytes = 32768;

/// Alone in a pair of cache lines, because the prefetcher fetches pairs.
struct alignas(128) Line {
  std::atomic<std::uint64_t> count;
  std::array<std::byte, 56> payload;
};

/// What one of two processes writes.
struct Outbox {
  std::array<Line, slots> sent;
  Line received;
  alignas(4096) std::array<std::array<std::byte, slot_bytes>, slots> slot;
};

struct Shared {
  std::array<Outbox, 2> outbox;
  Line arrivals;
  std::array<std::array<double, 2>, most_processes> values;
};

class BareLibrary {
 public:
  /// `buffers` is null unless they are shared.
  BareLibrary(Shared& shared, std::byte* buffers, int rank, int size)
      : shared_(shared), buffers_(buffers), rank_(rank), size_(size) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  void call(const Workload& workload, int root) {
    const TimedOp op = workload.cell().op;
    if (op == Op::barrier) return barrier();
    if (buffers_ != nullptr && op != Op::alltoall &&
        workload.cell().bytes >= shortest_copied_once) {
      return copy_once(workload, root);
    }
    const bool one_way = collectives::is_rooted(op.collective);
    const bool sends = (rank_ == root) != (op == Op::reduce);
    const std::span in = workload.block(collectives::has_blocks(op.collective) ? 1 - rank_ : 0);
    const std::span out = op == Op::allgather ? workload.block(rank_) : in;
    for (std::size_t done = 0; done < in.size(); done += slot_bytes) {
      const std::size_t bytes = std::min(slot_bytes, in.size() - done);
      if (!one_way || sends) send(out.subspan(done, bytes));
      if (!one_way || !sends)
        receive(in.subspan(done, bytes), collectives::combines(op.collective));
    }
  }

  void maximize(std::span<double> values) {
    const std::span all = std::span(shared_.values).first(static_cast<std::size_t>(size_));
    all[static_cast<std::size_t>(rank_)] = {values[0], values[1]};
    barrier();
    for (const auto& other : all) {
      values[0] = std::max(values[0], other[0]);
      values[1] = std::max(values[1], other[1]);
    }
    barrier();
  }

 private:
  void copy_once(const Workload& workload, int root) {
    const TimedOp op = workload.cell().op;
    const std::size_t half = workload.cell().bytes / 2;
    const std::span own = op == Op::allgather ? workload.block(rank_)
                                              : workload.all().subspan(rank_ == 0 ? 0 : half, half);
    const std::span other(rank_ == 0 ? own.data() + buffer_bytes : own.data() - buffer_bytes,
                          own.size());
    barrier();
    if (collectives::combines(op.collective)) {
      double* term = elements_of<double>(other).data();
      const bool sums_here = op == Op::allreduce || rank_ == root;
      const bool sums_there = op == Op::allreduce || rank_ != root;
      for (double& value : elements_of<double>(own)) {
        const double sum = value + *term;
        if (sums_here) value = sum;
        if (sums_there) *term = sum;
        ++term;
      }
    } else if (op == Op::allgather || rank_ == root) {
      std::ranges::copy(own, other.begin());
    } else {
      std::ranges::copy(other, own.begin());
    }
    barrier();
  }

  void barrier() {
    if (size_ == 2) {
      send({});
      receive({}, false);
      return;
    }
    arrivals_ += static_cast<std::uint64_t>(size_);
    ++shared_.arrivals.count;
    while (shared_.arrivals.count < arrivals_) sched_yield();
  }

  static std::span<std::byte> buffer_for(Outbox& box, std::size_t index, std::size_t bytes) {
    auto& payload = box.sent[index].payload;
    return {bytes <= payload.size() ? payload.data() : box.slot[index].data(), bytes};
  }

  void send(std::span<const std::byte> data) {
    while (sent_ - credit_ >= slots) {
      credit_ = theirs().received.count.load(std::memory_order_acquire);
    }
    const std::size_t index = sent_++ % slots;
    std::copy(data.begin(), data.end(), buffer_for(mine(), index, data.size()).begin());
    mine().sent[index].count.store(sent_, std::memory_order_release);
  }

  void receive(std::span<std::byte> data, bool add) {
    const std::size_t index = received_++ % slots;
    while (theirs().sent[index].count.load(std::memory_order_acquire) < received_) {
    }
    const std::span source = buffer_for(theirs(), index, data.size());
    if (add) {
      const double* term = elements_of<double>(source).data();
      for (double& sum : elements_of<double>(data)) sum += *term++;
    } else {
      std::copy(source.begin(), source.end(), data.begin());
    }
    mine().received.count.store(received_, std::memory_order_release);
  }

  Outbox& mine() { return shared_.outbox[static_cast<std::size_t>(rank_)]; }
  Outbox& theirs() { return shared_.outbox[static_cast<std::size_t>(1 - rank_)]; }

  Shared& shared_;
  std::byte* buffers_;
  int rank_;
  int size_;
  std::uint64_t sent_ = 0;
  std::uint64_t received_ = 0;
  std::uint64_t credit_ = 0;
  std::uint64_t arrivals_ = 0;
};

/// Assigns the processes to the allowed CPUs, round robin.
void bind_to_cpu(int rank) {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return;
  int skip = rank % CPU_COUNT(&cpus);
  for (std::size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &cpus) && skip-- != 0) CPU_CLR(cpu, &cpus);
  }
  sched_setaffinity(0, sizeof cpus, &cpus);
}

void* map_shared(std::size_t bytes) {
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

int run_job(std::span<char* const> words) {
  const bool one_copy = !words.empty() && std::string_view(words[0]) == "one-copy";
  const int size = words.size() > 1 ? std::stoi(words[1]) : 0;
  if (size < 2 || size > most_processes) throw std::invalid_argument("2 to 1024 processes");
  auto* const shared = new (map_shared(sizeof(Shared))) Shared{};
  auto* const buffers =
      static_cast<std::byte*>(one_copy && size == 2 ? map_shared(2 * buffer_bytes) : nullptr);

  for (int rank = 0; rank < size; ++rank) {
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error("cannot start a process");
    if (child > 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // So a failure of one ends all.
    bind_to_cpu(rank);
    BareLibrary library(*shared, buffers, rank, size);
    compete(library, words.subspan(1),
            rank == 1 && buffers != nullptr ? buffers + buffer_bytes : buffers);
    return 0;
  }
  int status = 0;
  while (status == 0 && wait(&status) > 0) {
  }
  return status == 0 ? 0 : 1;
}

}  // namespace
}  // namespace tilecast::bench

int main(int argc, char** argv) {
  try {
    return tilecast::bench::run_job({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "floor: %s\n", error.what());
    return 1;
  }
}
