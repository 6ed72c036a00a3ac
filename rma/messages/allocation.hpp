// The private memory of messages. Running out of it ends the job.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "base/memory/arena.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma::messages {

/// `count` objects from the arena, or the end of the job.
template <class T, mpb::Port P>
std::span<T> allocate_array(P& port, base::Arena& arena, std::size_t count) {
  const std::span<T> array = arena.make_array<T>(count);
  if (array.size() < count) {
    fail(port, "the library's private memory (", arena.capacity(), " bytes) has no room for ",
         count * sizeof(T),
         " more: too many messages are under way, or have come before their receives");
  }
  return array;
}

/// An object from the arena, with `extra` bytes behind it, or the end of the job.
template <class T, mpb::Port P, class... Arguments>
T& allocate(P& port, base::Arena& arena, std::size_t extra, Arguments&&... arguments) {
  void* const memory = allocate_array<std::byte>(port, arena, sizeof(T) + extra).data();
  return *new (memory) T(std::forward<Arguments>(arguments)...);
}

/// Not initialised, so that a large job touches only the few that it uses.
template <mpb::Port P>
std::span<mpb::Watch> allocate_watches(P& port, base::Arena& arena, std::size_t count) {
  constexpr std::size_t few = 32;
  const std::size_t bytes = count * sizeof(mpb::Watch);
  void* memory = count > few ? arena.set_aside(bytes) : nullptr;
  if (memory == nullptr) memory = allocate_array<std::byte>(port, arena, bytes).data();
  return {static_cast<mpb::Watch*>(memory), count};
}

}  // namespace tilecast::rma::messages
