// The floor: the plainest hand-written code for each cell, with no library in the way.
//
//   floor PROCESSES [the arguments of contestant.hpp]
//
// Two processes pass a short message in a cache line each way, and a long one through a ring of
// slots. More than two share the CPUs, and have only a barrier: one counter, and sched_yield.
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
  BareLibrary(Shared& shared, int rank, int size) : shared_(shared), rank_(rank), size_(size) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  void call(const Workload& workload, int root) {
    const TimedOp op = workload.cell().op;
    if (op == Op::barrier) return barrier();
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

int run_job(std::span<char* const> words) {
  const int size = words.size() > 1 ? std::stoi(words[1]) : 0;
  if (size < 2 || size > most_processes) throw std::invalid_argument("2 to 1024 processes");
  void* const memory =
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  auto* const shared = new (memory) Shared{};

  for (int rank = 0; rank < size; ++rank) {
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error("cannot start a process");
    if (child > 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // So a failure of one ends all.
    bind_to_cpu(rank);
    BareLibrary library(*shared, rank, size);
    compete(library, words.subspan(1));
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
    return tilecast::bench::run_job({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "floor: %s\n", error.what());
    return 1;
  }
}
