#include "lib/start/statics/core_variables.hpp"

#include <pthread.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/host/process_wide.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {
[[gnu::visibility("hidden")]] extern std::byte __start_tilecast_process_wide;
[[gnu::visibility("hidden")]] extern std::byte __stop_tilecast_process_wide;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace tilecast::hosted {
namespace {

TILECAST_PROCESS_WIDE constinit CoreVariables* current = nullptr;

/// Copying this much twice takes about as long as mapping it and faulting a few pages in.
constexpr std::size_t shortest_mapped = std::size_t{64} << 10U;

}  // namespace

CoreVariables::CoreVariables(std::span<const LoadedModule> modules, std::size_t cores)
    : cores_(cores + 1), images_(base::SparseMemory::create(cores_.size(), 1)) {
  for (const LoadedModule& module : modules) add(module, modules);
  const std::size_t bytes = modules_.back().offset + modules_.back().pages.size();
  if (bytes > images_->part_bytes()) {
    throw std::runtime_error("the program has " + std::to_string(bytes >> 20U) +
                             " MiB of global and static variables, but each core's share of the "
                             "host's memory is " +
                             std::to_string(images_->part_bytes() >> 20U) + " MiB");
  }
  for (const SwappedModule& each : modules_) {
    for (const Run& run : each.copied) packed_bytes_ += run.bytes;
  }
  packed_.emplace(cores_.size() * packed_bytes_, "the cores' variables");
  current = this;
  pthread_atfork([] { current != nullptr ? current->before_fork() : void(); },
                 [] {
                   if (current == nullptr) return;
                   for (base::ForkCopy& copy : current->fork_copies_) copy.after_fork_in_parent();
                 },
                 [] {
                   if (current == nullptr) return;
                   for (base::ForkCopy& copy : current->fork_copies_) copy.after_fork_in_child();
                   current = nullptr;
                 });
}

CoreVariables::~CoreVariables() {
  current = nullptr;
  if (cores_.back().program.first != nullptr) swap_in(cores_.size() - 1);
}

CoreVariables* CoreVariables::in_use() { return current; }

void CoreVariables::add(const LoadedModule& module, std::span<const LoadedModule> all) {
  const std::size_t offset =
      modules_.empty() ? 0 : modules_.back().offset + modules_.back().pages.size();
  SwappedModule& added = modules_.emplace_back(SwappedModule{module, module.pages(), offset});
  const auto place_of = [&](const std::byte* byte) {
    return static_cast<std::size_t>(byte - added.pages.data());
  };
  const auto add_run = [&](std::size_t first, std::size_t end) {
    const std::size_t page = page_bytes();
    if (end >= first + shortest_mapped + 2 * page) {
      const Run pages{(first + page - 1) / page * page, (end - page - first) / page * page};
      added.mapped.push_back(pages);
      added.copied.push_back({first, pages.first - first});
      first = pages.first + pages.bytes;
    }
    if (first < end) added.copied.push_back({first, end - first});
  };

  std::vector<std::span<std::byte>> shared = module.foreign_variables(all);
  shared.emplace_back(&__start_tilecast_process_wide, &__stop_tilecast_process_wide);
  std::ranges::sort(shared, std::less(), [](std::span<std::byte> each) { return each.data(); });
  std::size_t next = place_of(module.variables().data());
  const std::size_t end = next + module.variables().size();
  for (const std::span<std::byte> each : shared) {
    if (!module.contains(each.data()) || each.data() < module.variables().data()) continue;
    add_run(next, place_of(each.data()));
    next = std::max(next, place_of(each.data()) + each.size());
  }
  add_run(next, end);
}

CoreVariables::Image CoreVariables::image_of(std::size_t part, const SwappedModule& module) {
  if (&module == modules_.data()) return cores_[part].program;
  return {images_.get(), images_->part(part) + module.offset};
}

template <class Visit>
void CoreVariables::for_each_copied(std::size_t part, Visit visit) {
  std::byte* packed = &packed_->bytes()[part * packed_bytes_];
  for (const SwappedModule& each : modules_) {
    const bool in_image = cores_[part].moved && &each == modules_.data();
    for (const auto [first, bytes] : each.copied) {
      visit(&each.pages[first], in_image ? cores_[part].program.first + first : packed, bytes);
      packed += bytes;
    }
  }
}

void CoreVariables::save_copied(std::size_t part) {
  for_each_copied(part, [](const std::byte* in_place, std::byte* kept, std::size_t bytes) {
    std::memcpy(kept, in_place, bytes);
  });
}

void CoreVariables::begin(std::size_t core) {
  const std::size_t initial = cores_.size() - 1;
  if (cores_[initial].program.first == nullptr) {
    cores_[initial].program = {images_.get(), images_->part(initial)};
    for (const SwappedModule& each : modules_)
      each.loaded.copy_pages(image_of(initial, each).first);
    save_copied(initial);
  }
  std::byte* const packed = packed_->bytes().data();
  std::memcpy(packed + core * packed_bytes_, packed + initial * packed_bytes_, packed_bytes_);
  cores_[core].program = {images_.get(), images_->part(core)};
  for (const SwappedModule& each : modules_) {
    const std::byte* const from = image_of(initial, each).first;
    std::byte* const to = image_of(core, each).first;
    for (const auto [first, bytes] : each.mapped) {
      images_->copy_touched({from + first, bytes}, to + first);
    }
  }
  LibraryState& library = cores_[core].library;
  library.random = reinterpret_cast<char*>(library.first_random.data());
  setstate(initstate(1, library.random, sizeof library.first_random));
}

void CoreVariables::swap_in(std::size_t part) {
  for_each_copied(part, [](std::byte* in_place, const std::byte* kept, std::size_t bytes) {
    std::memcpy(in_place, kept, bytes);
  });
  for (const SwappedModule& each : modules_) {
    if (mapped_ == part || each.mapped.empty()) continue;
    const auto [memory, image] = image_of(part, each);
    for (const auto [first, bytes] : each.mapped) {
      memory->map_at({image + first, bytes}, &each.pages[first]);
    }
  }
  mapped_ = part;
}

// NOLINTBEGIN(concurrency-mt-unsafe): only one core runs at a time.
void CoreVariables::resuming(int core) {
  running_ = static_cast<std::size_t>(core);
  if (cores_[running_].program.first == nullptr) begin(running_);
  swap_in(running_);
  LibraryState& library = cores_[running_].library;
  own_random_ = setstate(library.random);
  seed48(library.rand48.data());
  optind = library.next_argument;
  optarg = library.argument;
  errno = library.error;
}

void CoreVariables::suspended(int /*core*/) {
  LibraryState& library = cores_[running_].library;
  library.error = errno;
  library.next_argument = optind;
  library.argument = optarg;
  std::memcpy(library.rand48.data(), seed48(library.rand48.data()), sizeof library.rand48);
  // It stores to the generator's state, which may be one of the program's variables.
  library.random = setstate(own_random_);
  save_copied(running_);
  if (__libc_single_threaded == 0 && !std::exchange(warned_, true)) {
    static_cast<void>(
        std::fputs("tilecast: warning: with --one-process, a thread that runs while its core waits "
                   "sees other cores' global and static variables\n",
                   stderr));
  }
}
// NOLINTEND(concurrency-mt-unsafe)

void CoreVariables::move_program_image(base::SparseMemory& memory, std::span<std::byte> pages) {
  Image& image = cores_[running_].program;
  const SwappedModule& program = modules_.front();
  for (const auto [first, bytes] : program.mapped) {
    images_->copy_touched({image.first + first, bytes}, &pages[first]);
    memory.map_at(pages.subspan(first, bytes), &program.pages[first]);
  }
  images_->clear({image.first, pages.size()});
  image = {&memory, pages.data()};
  cores_[running_].moved = true;
}

/// Mapped pages are shared, so a child needs a copy of them.
void CoreVariables::before_fork() {
  fork_copies_.clear();
  if (mapped_ == SIZE_MAX) return;
  for (const SwappedModule& each : modules_) {
    const auto [memory, image] = image_of(mapped_, each);
    for (const auto [first, bytes] : each.mapped) {
      fork_copies_.emplace_back(*memory, std::span(image + first, bytes), &each.pages[first])
          .before_fork();
    }
  }
}

}  // namespace tilecast::hosted
