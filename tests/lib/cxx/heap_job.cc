// Programs for remote_memory_test.sh: `heap_job NAME`. Each fails with an exception.
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace {

using tilecast::Team;

constexpr std::size_t count = 100'000;

std::vector<long> made_before_main(count, 1);
/// With the argument `early-fork`, a child is forked before the heap is open, and uses a vector.
bool child_has_its_own_vector() {
  std::string name;
  std::ifstream arguments("/proc/self/cmdline");
  while (std::getline(arguments, name, '\0') && name != "early-fork") continue;
  if (name != "early-fork") return true;
  // An older handler than the heap's own, which runs while that one holds the heap.
  pthread_atfork([] { static_cast<void>(tilecast::vector<long>(count)); }, nullptr, nullptr);
  const pid_t child = fork();
  if (child == 0) usleep(50'000);
  const tilecast::vector<long> own(count, child == 0 ? 2 : 1);
  if (child == 0) _exit(0);
  if (fork() == 0) _exit(0);
  while (wait(nullptr) > 0) continue;
  return std::ranges::count(own, 1) == count;
}
const bool early_fork_is_safe = child_has_its_own_vector();

tilecast::vector<long> outlives_the_job(count, 1);

void expect(bool condition, int line = __builtin_LINE()) {
  if (!condition) throw std::runtime_error("line " + std::to_string(line));
}

bool holds_only(const void* block, std::size_t bytes, unsigned char value) {
  return std::ranges::all_of(std::span(static_cast<const unsigned char*>(block), bytes),
                             [value](unsigned char each) { return each == value; });
}

void sums(Team& world, std::span<long> ones) {
  world.allreduce(ones, tilecast::sum);
  expect(std::ranges::count(ones, world.size()) == count);
}

/// Blocks come from each function, grow and shrink, and keep their bytes.
void churn(unsigned seed) {
  struct Block {
    void* first = nullptr;
    std::size_t bytes = 0;
  };
  std::mt19937 random(seed);
  std::vector<Block> blocks(16);
  for (int turn = 0; turn < 1000; ++turn) {
    const auto mark = static_cast<unsigned char>(random() % blocks.size());
    Block& block = blocks[mark];
    expect(holds_only(block.first, block.bytes, mark));
    const std::size_t bytes = 1 + random() % (std::size_t{1} << (8 + random() % 11));
    const std::size_t alignment = std::size_t{8} << random() % 14;
    const auto way = random() % 4;
    if (way == 0) {
      void* const moved = std::realloc(block.first, bytes);
      expect(moved != nullptr && holds_only(moved, std::min(bytes, block.bytes), mark));
      block.first = moved;
    } else {
      std::free(block.first);
      if (way == 1) block.first = std::malloc(bytes);
      if (way == 2) block.first = std::calloc(bytes, 1);
      if (way == 3) expect(posix_memalign(&block.first, alignment, bytes) == 0);
      expect(way != 2 || holds_only(block.first, bytes, 0));
      expect(way != 3 || reinterpret_cast<std::uintptr_t>(block.first) % alignment == 0);
    }
    expect(malloc_usable_size(block.first) >= bytes);
    std::memset(block.first, mark, block.bytes = bytes);
  }
  for (const Block& block : blocks) std::free(block.first);
}

/// A child sees the heap as it was at the fork, and neither process sees the other's later stores.
void fork_among_threads(Team& world) {
  const std::jthread first(churn, 1);
  const std::jthread second(churn, 2);
  std::vector<long> ones(count, 1);
  for (int turn = 0; turn < 5; ++turn) {
    std::vector<char> marks(count, 'p');
    const pid_t child = fork();
    if (child == 0) {
      usleep(2000);
      const bool kept = holds_only(marks.data(), count, 'p');
      std::ranges::fill(ones, 9);
      marks = std::vector<char>(2 * count);
      const pid_t grandchild = fork();
      churn(3);
      _exit(kept && (grandchild == 0 || wait(nullptr) == grandchild) ? 0 : 1);
    }
    std::ranges::fill(marks, 'q');
    int status = 1;
    expect(waitpid(child, &status, 0) == child && status == 0);
  }
  expect(std::getenv("LD_PRELOAD") == nullptr);
  sums(world, ones);
}

long resident_mib() {
  long size = 0;
  long pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages * getpagesize() >> 20;
}

void sparse(Team& world) {
  constexpr std::size_t bytes = std::size_t{256} << 20;
  const auto array = world.share<char>(bytes);
  char* volatile block = static_cast<char*>(std::calloc(bytes, 1));
  array.local()[bytes - 1] = block[bytes / 2];
  expect(resident_mib() < 64);
  std::free(block);
}

void give_back() {
  std::vector<tilecast::vector<char>> blocks(10, tilecast::vector<char>(std::size_t{30} << 20));
  blocks.clear();
  expect(resident_mib() < 160);
}

[[gnu::noinline]] void fork_on_a_stack_in_the_heap() {
  ucontext_t context;
  getcontext(&context);
  static tilecast::vector<char> stack(count);
  context.uc_stack = {.ss_sp = stack.data(), .ss_flags = 0, .ss_size = count};
  makecontext(&context, [] { _exit(fork() < 0 ? 2 : 0); }, 0);
  setcontext(&context);
}

/// Rank 1's gather must return before rank 0 has begun its own.
void gather_from_ordinary_memory(Team& world) {
  const std::vector<char> piece(8192);
  std::vector<char> all(world.rank() == 2 ? 3 * piece.size() : 0);
  int token = 0;
  if (world.rank() == 0) world.recv(token, 1);
  world.gather(piece, all, 2);
  if (world.rank() == 1) world.send(token, 0);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc == 2 ? argv[1] : "";
  const int status = tilecast::run([name](Team& world) {
    if (name == "malloc") return sums(world, made_before_main);
    if (name == "vector") return sums(world, outlives_the_job);
    if (name == "fork") return fork_among_threads(world);
    if (name == "sparse") return sparse(world);
    if (name == "early-fork") return expect(early_fork_is_safe);
    if (name == "give-back") return give_back();
    if (name == "fork-on-heap") return fork_on_a_stack_in_the_heap();
    if (name == "gather") return gather_from_ordinary_memory(world);
    expect(name == "too-much");
    static_cast<void>(world.share<char>(std::size_t{1} << 45));
  });
  outlives_the_job.resize(3 * count);
  return status;
}
