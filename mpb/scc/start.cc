// How an SCC core joins its job: it reads its id, maps the others' MPBs, and waits for them.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "mpb/scc/port.hpp"

namespace tilecast::mpb::scc {
namespace {

constexpr int start_up_seconds = 120;

/// Lines, hops and overheads are from the model of OC-Bcast (Petrović and others, SPAA 2012); the
/// rest is assumed.
constexpr Costs costs{.issue = 69'000,
                      .hop = 5'000,
                      .mpb = {126'000, 126'000},
                      .cache = {34'000, 34'000},
                      .memory = {208'000, 461'000},
                      .cache_bytes = 256 << 10,
                      .link_service = 3'750,
                      .mpb_service = 5'000,
                      .memory_service = 5'000,
                      .combine_integers = 30'000,
                      .combine_floats = 30'000};

/// For faults that come before the core knows its rank.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  const base::Text text("tilecast: ", parts..., '\n');
  std::fwrite(text.view().data(), 1, text.view().size(), stderr);
  std::_Exit(2);
}

std::byte* map(const char* device, std::uint32_t address, std::uint32_t bytes) {
  const int file = open(device, O_RDWR | O_CLOEXEC | (device == uncached_device ? O_SYNC : 0));
  if (file < 0) refuse("cannot open ", device, ": ", std::strerror(errno));
  const std::uint32_t lead = address % page_bytes;
  void* pages =
      mmap(nullptr, lead + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, address - lead);
  if (pages == MAP_FAILED) refuse("cannot map ", device, ": ", std::strerror(errno));
  close(file);
  return static_cast<std::byte*>(pages) + lead;
}

volatile std::uint32_t* map_register(std::uint32_t address) {
  return reinterpret_cast<volatile std::uint32_t*>(map(uncached_device, address, 4));
}

Job job_of_environment() {
  const char* text = std::getenv(job_variable);
  if (text == nullptr) refuse("this program is built for the SCC; start it with rccerun -rsh");
  const std::optional<Job> job = read_job(text);
  if (!job) refuse(job_variable, " is '", text, "', which is no job of format ", job_format);
  return *job;
}

}  // namespace

Port::Port() : job_(job_of_environment()) {
  const int own_id = id_from(*map_register(tile_id_address));
  map_cores(own_id);
  map_shared_memory(own_id);
  chip_.mpb_bytes = own_line;
  chip_.line_bytes = line_bytes;
  chip_.topology.kind = Topology::Kind::mesh;
  chip_.topology.columns = columns;
  chip_.topology.rows = rows;
  chip_.processors = chip_.cores;
  chip_.tiles = std::span(tiles_).first(static_cast<std::size_t>(chip_.cores));
  chip_.capabilities = capabilities;
  chip_.costs = costs;
  await_all_cores();
  first_cycle_ = cycles();
}

void Port::map_cores(int own_id) {
  if (own_id >= max_cores || (job_.cores >> own_id & 1) == 0) {
    refuse("the program was started on core ", own_id, ", which is not in the job");
  }
  chip_.cores = 0;
  for (int id = 0; id < max_cores; ++id) {
    if ((job_.cores >> id & 1) == 0) continue;
    const int rank = chip_.cores++;
    if (id == own_id) rank_ = rank;
    mapping(rank) = {map(mpb_device, mpb_address(id), mpb_bytes), map_register(lock_address(id))};
    tiles_[static_cast<std::size_t>(rank)] = tile_of(id);
  }
}

// As in Intel's RCCE, each new entry maps the 16 MiB below those of the entry four before it, at
// the same memory controller. Linux's four entries stay, so every core and job gets the same table.
void Port::map_shared_memory(int own_id) {
  const std::uint32_t table = lut_entry_address(own_id, 0);
  std::byte* const entries = map(uncached_device, table, lut_entry_address(own_id, 256) - table);
  const auto entry = [=](std::uint32_t number) {
    return reinterpret_cast<volatile std::uint32_t*>(entries +
                                                     (lut_entry_address(own_id, number) - table));
  };
  for (std::uint32_t number = first_shared_entry; number <= last_shared_entry; ++number) {
    *entry(number) = *entry(number - 4) - 1;
  }
  shared_memory_ = map(uncached_device, shared_memory_address, shared_memory_bytes);
  remote_memory_ = map(uncached_device, remote_memory_address, remote_memory_bytes);
  remote_bytes_ =
      remote_memory_bytes / static_cast<std::uint32_t>(chip_.cores) / page_bytes * page_bytes;
  if (rank_ == 0) std::memset(shared_memory_, 0, cleared_shared_bytes);
}

// The MPBs and locks hold whatever the last job left, and cores start seconds apart. So each core
// clears its own, and touches no other's until all show this job's nonce.
void Port::await_all_cores() {
  for (std::uint32_t line = 0; line < own_line; line += line_bytes) write_flag({{rank_, line}, 0});
  std::memset(own_remote_memory(), 0, chip_.reserved_remote_bytes());
  unlock(rank_);
  write_flag({{rank_, own_line}, job_.nonce});

  const std::time_t deadline = std::time(nullptr) + start_up_seconds;
  for (int core = 0; core < chip_.cores; ++core) {
    while (core != rank_ && read_flag({core, own_line}) != job_.nonce) {
      if (std::time(nullptr) > deadline) {
        fail(base::Text("core ", core, " has not joined within ", start_up_seconds, " s").view());
      }
      relax();
    }
  }
}

}  // namespace tilecast::mpb::scc
