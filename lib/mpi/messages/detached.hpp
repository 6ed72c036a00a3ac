// Messages that the program no longer waits for, and that the library sees to their end.
#pragma once

#include <cstddef>
#include <span>

#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {

class Detached {
 public:
  Detached() = default;
  Detached(const Detached&) = delete;
  Detached& operator=(const Detached&) = delete;
  virtual ~Detached() = default;

  /// It must retire the message, which is complete. It is destroyed next.
  virtual void finish(const Call& call) = 0;
};

/// Takes `owner` over. It is finished at the end of the first call that finds `pending` complete.
void detach(lib::Pending& pending, Detached* owner);
/// Finishes the detached messages that are complete.
void finish_detached(const Call& call);

/// Many programs deadlock unless a standard send of a few KiB returns before its receive begins.
inline constexpr std::size_t longest_buffered = 8 << 10;

/// Copies a message to remote memory, from which its receiver will get it. False if the buffers
/// are full.
bool try_buffer(const Call& call, const lib::Envelope& to, std::span<const std::byte> bytes);

/// Sends a short message without waiting for its receiver. False, with nothing done, if it cannot.
inline bool send_at_once(const Call& call, const lib::Envelope& to,
                         std::span<const std::byte> bytes) {
  return bytes.size() <= longest_buffered &&
         (process.backend->messages().try_send(to, bytes) || try_buffer(call, to, bytes));
}

}  // namespace tilecast::mpi
