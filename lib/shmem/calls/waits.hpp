// Waits and tests on this PE's own variables.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/shmem/calls/remote_call.hpp"
#include "lib/shmem/calls/transfers.hpp"

namespace tilecast::shmem {

struct Comparison {
  std::size_t bytes;
  bool is_signed;
  int cmp;
};

/// Each variable is compared with `values[0]`, or with `has_own_value` with the value at its index.
struct Variables {
  const void* first;
  std::size_t count;
  const int* status;
  Comparison comparison;
  const void* values;
  bool has_own_value = false;
};

/// Returns the value that met the condition. The variable may be any PE's.
std::uint64_t await(RemoteCall& call, mpb::Address variable, const Comparison& comparison,
                    std::uint64_t value);
std::uint64_t wait_until(Site site, const void* variable, const Comparison& comparison,
                         std::uint64_t value);

// These return what OpenSHMEM's calls do: a wait if they are blocking, and else a test.
int find_all(Site site, const Variables& variables, Mode mode);
std::size_t find_any(Site site, const Variables& variables, Mode mode);
std::size_t find_some(Site site, const Variables& variables, Mode mode, std::size_t* indices);

}  // namespace tilecast::shmem
