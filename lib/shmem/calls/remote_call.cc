#include "lib/shmem/calls/remote_call.hpp"

namespace tilecast::shmem {
namespace {

struct Reads {
  mpb::Address address;
  std::uint64_t value = 0;
  std::uint64_t repeats = 0;  ///< Of that same read, with the same result.
  std::uint64_t count = 0;
};
constinit Reads reads;

}  // namespace

// Giving way at every read would slow a program that only reads. But a long run of equal reads must
// count as polls, all of them, for a loop that never ends to be found.
void RemoteCall::has_read(mpb::Address address, std::uint64_t value) {
  const bool repeated = address == reads.address && value == reads.value;
  reads = {address, value, repeated ? reads.repeats + 1 : 0, reads.count + 1};
  if (reads.repeats % 16 == 15 || reads.repeats >= 16'384 || reads.count % 1024 == 0) relax();
}

void RemoteCall::fail_bad_target(int pe) const {
  if (context_ == nullptr)
    process.backend->fail("the context is SHMEM_CTX_INVALID, or has been destroyed");
  process.backend->fail("PE ", pe, " is outside the team's PEs, 0 to ",
                        context_->state->group.size - 1);
}

}  // namespace tilecast::shmem
