#include "lib/mpi/messages/attached_buffer.hpp"

#include <memory>

#include "lib/mpi/messages/detached.hpp"
#include "lib/mpi/messages/transfer.hpp"
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

struct AttachedBuffer {
  bool attached = false;
  void* first = nullptr;
  std::size_t bytes = 0;
  std::size_t used = 0;
  std::size_t messages = 0;

  [[nodiscard]] bool has_room(std::size_t more) const {
    return first == MPI_BUFFER_AUTOMATIC || more <= bytes - used;
  }
};
constinit AttachedBuffer buffer;

struct BufferedModeSend final : Detached {
  void finish(const Call& call) override {
    transfer.finish(call);
    buffer.used -= bytes;
    --buffer.messages;
  }

  Transfer transfer;
  std::size_t bytes = 0;
};

}  // namespace

void send_in_buffered_mode(const Call& call, const lib::Envelope& to, const Data& data) {
  if (!buffer.attached) fail(MPI_ERR_BUFFER, "no buffer is attached");
  process.backend->progress().poll();
  finish_detached(call);
  if (!buffer.has_room(data.bytes())) {
    fail(MPI_ERR_BUFFER, "the message has %zu bytes, but %zu of the attached buffer's %zu are free",
         data.bytes(), buffer.bytes - buffer.used, buffer.bytes);
  }
  auto send = std::make_unique<BufferedModeSend>();
  send->transfer.send(call, Transfer::Owner::program, to, data, /*copies=*/true);
  lib::Pending* const pending = send->transfer.pending();
  if (pending == nullptr) return;
  send->bytes = data.bytes();
  buffer.used += data.bytes();
  ++buffer.messages;
  detach(*pending, send.release());
}

DEFINE(Buffer_attach, (void* first, int size), {
  if (buffer.attached) fail(MPI_ERR_BUFFER, "a buffer is attached already");
  if (first == MPI_BUFFER_AUTOMATIC) size = 0;
  if (size < 0) fail(MPI_ERR_ARG, "the size %d is negative", size);
  if (first == nullptr && size > 0) fail(MPI_ERR_BUFFER, "the buffer is a null pointer");
  buffer = {.attached = true, .first = first, .bytes = static_cast<std::size_t>(size)};
})

DEFINE(Buffer_detach, (void* address, int* size), {
  AT(static_cast<void**>(address)) = buffer.first;
  AT(size) = static_cast<int>(buffer.bytes);
  Call call(site, process.backend->world(), mpb::CallKind::wait);
  call.wait_until([&] {
    finish_detached(call);
    return buffer.messages == 0;
  });
  buffer = {};
})

}  // namespace tilecast::mpi
