// Times OpenSHMEM on 2 PEs. run.sh builds this one source for tilecast and for Open MPI, whose team
// calls are stubs, so the collectives are those on active sets.
//
//   shmem BATCHES BATCH_US OP:BYTES...    prints "OP BYTES MICROSECONDS" for each cell
#include <shmem.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "bench/results/averages.hpp"

namespace {

/// Calls take turns with these, since the other PE may still be using the last one's.
constexpr std::size_t work_arrays = 4;
std::array<std::array<long, SHMEM_REDUCE_SYNC_SIZE + SHMEM_BCAST_SYNC_SIZE>, work_arrays> syncs;
std::array<double, SHMEM_REDUCE_MIN_WRKDATA_SIZE + 1> short_work;
double own_time;
double longest_time;

void require(bool right) {
  if (right) return;
  std::fputs("shmem: a wrong result\n", stderr);
  shmem_global_exit(1);
}

/// One operation at one size. Each call's first word is new, and is checked.
class Cell {
 public:
  Cell(const std::string& op, std::size_t bytes)
      : count_(std::max<std::size_t>(bytes / sizeof(double), 1)) {
    call_ = op == "barrier"     ? &Cell::barrier
            : op == "fetch-add" ? &Cell::fetch_add
            : op == "put"       ? &Cell::put
            : op == "broadcast" ? &Cell::broadcast
                                : &Cell::sum;
    std::fill_n(source_, count_, 1);
    shmem_barrier_all();
  }
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell() {
    const double last = call_ == &Cell::sum ? 2 : 1;
    const bool moves = call_ != &Cell::barrier && call_ != &Cell::fetch_add;
    require(!moves ||
            std::all_of(dest_ + 1, dest_ + count_, [last](double value) { return value == last; }));
    for (void* block : std::array<void*, 4>{source_, dest_, work_, counter_}) shmem_free(block);
  }

  /// The microseconds of one call, on the slower PE.
  double time(long calls) {
    shmem_barrier_all();
    const auto start = std::chrono::steady_clock::now();
    for (const long end = turn_ + calls; turn_ < end; ++turn_) (this->*call_)();
    own_time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    shmem_barrier_all();
    shmem_double_max_to_all(&longest_time, &own_time, 1, 0, 0, 2, short_work.data(), sync());
    return longest_time / static_cast<double>(calls);
  }

 private:
  template <class T>
  static T* zeros(std::size_t count) {
    return static_cast<T*>(shmem_calloc(count, sizeof(T)));
  }
  [[nodiscard]] long* sync() const {
    return syncs[static_cast<std::size_t>(turn_) % work_arrays].data();
  }
  [[nodiscard]] bool has_turn() const { return turn_ % 2 == pe_; }
  [[nodiscard]] double stamp() const { return static_cast<double>(turn_); }

  void barrier() { shmem_barrier_all(); }  // NOLINT(readability-convert-member-functions-to-static)
  void fetch_add() { require(shmem_long_atomic_fetch_add(counter_, 1, 1 - pe_) == turn_); }
  /// Half of a round trip: the data, a fence and a flag.
  void put() {
    if (!has_turn()) {
      shmem_long_wait_until(counter_, SHMEM_CMP_GT, turn_);
      return require(*dest_ == stamp());
    }
    *source_ = stamp();
    shmem_double_put(dest_, source_, count_, 1 - pe_);
    shmem_fence();
    shmem_long_p(counter_, turn_ + 1, 1 - pe_);
  }
  void broadcast() {
    if (has_turn()) *source_ = stamp();
    shmem_broadcast64(dest_, source_, count_, static_cast<int>(turn_ % 2), 0, 0, 2, sync());
    require(has_turn() || *dest_ == stamp());
  }
  void sum() {
    *source_ = stamp();
    shmem_double_sum_to_all(dest_, source_, static_cast<int>(count_), 0, 0, 2, work_, sync());
    require(*dest_ == 2 * stamp());
  }

  std::size_t count_;
  int pe_ = shmem_my_pe();
  long turn_ = 0;
  void (Cell::*call_)() = nullptr;
  double* source_ = zeros<double>(count_);
  double* dest_ = zeros<double>(count_);
  double* work_ = zeros<double>(count_ / 2 + short_work.size());
  long* counter_ = zeros<long>(16);
};

}  // namespace

int main(int argc, char** argv) {
  for (auto& sync : syncs) sync.fill(SHMEM_SYNC_VALUE);
  shmem_init();
  require(argc > 2 && shmem_n_pes() == 2);
  for (int index = 3; index < argc; ++index) {
    const std::string text = argv[index];
    const std::string op = text.substr(0, text.find(':'));
    const std::size_t bytes = std::stoul(text.substr(op.size() + 1));
    Cell cell(op, bytes);
    cell.time(16);
    const long calls = 2 * (1 + static_cast<long>(std::stod(argv[2]) / cell.time(16) / 2));
    std::vector<double> times(std::stoul(argv[1]));
    for (double& time : times) time = cell.time(calls);
    if (shmem_my_pe() == 0)
      std::printf("%s %zu %.4f\n", op.c_str(), bytes, tilecast::bench::median(times));
  }
  shmem_finalize();
  return 0;
}
