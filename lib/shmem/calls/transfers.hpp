// Puts, gets, and the calls that order them. `each` is the size of an element.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/shmem/calls/teams.hpp"

namespace tilecast::shmem {

enum class Mode : std::uint8_t { blocking, non_blocking };

struct Block {
  void* dest;
  const void* source;
  std::size_t count;
  std::size_t each;
};

/// In elements. Each of a `Block`'s `count` then stands for `length` elements.
struct Strides {
  std::ptrdiff_t dest;
  std::ptrdiff_t source;
  std::size_t length = 1;
};

struct SignalUpdate {
  std::uint64_t* signal;
  std::uint64_t value;
  int op;
};

void put(Site site, shmem_ctx_t context, const Block& block, int pe, Mode mode);
void get(Site site, shmem_ctx_t context, const Block& block, int pe, Mode mode);
/// A get of one element, which may be a poll.
void get_element(Site site, shmem_ctx_t context, const Block& block, int pe);
void put_strided(Site site, shmem_ctx_t context, const Block& block, const Strides& strides,
                 int pe);
void get_strided(Site site, shmem_ctx_t context, const Block& block, const Strides& strides,
                 int pe);
void put_signal(Site site, shmem_ctx_t context, const Block& block, const SignalUpdate& update,
                int pe, Mode mode);

void fence(Site site, shmem_ctx_t context);
void quiet(Site site, shmem_ctx_t context, CallPart part = CallPart::main);

/// Null unless loads and stores can reach the twin of `object` on that core.
void* pointer_to(Site site, const void* object, int core);

}  // namespace tilecast::shmem
