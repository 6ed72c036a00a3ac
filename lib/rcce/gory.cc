// The gory interface: puts, gets, and messages through the program's own buffer and flags.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

#include "iRCCE.h"
#include "lib/rcce/flags.hpp"
#include "lib/rcce/memory.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

enum class Operation : std::uint8_t { put, get };
/// RCCE's own put and get move whole lines only.
enum class Granularity : std::uint8_t { byte = 1, line = RCCE_LINE_SIZE };

bool in_program_mpb(const volatile void* pointer, std::size_t bytes) {
  const std::optional<std::uint32_t> offset = mpb_offset(pointer);
  return offset && belongs_to_program(*offset, bytes);
}

/// One side of an access is in the MPB of `ue`. The other is private, or in this core's MPB.
int check_access(Operation operation, t_vcharp target, t_vcharp source, int size, int ue,
                 Granularity granularity) {
  if (target == nullptr) return RCCE_ERROR_TARGET;
  if (source == nullptr) return RCCE_ERROR_SOURCE;
  if (!is_core(ue)) return RCCE_ERROR_ID;
  const auto unit = static_cast<std::uint32_t>(granularity);
  const auto bytes = static_cast<std::size_t>(size);
  if (size < 0 || bytes % unit != 0) return RCCE_ERROR_MESSAGE_LENGTH;

  const std::optional<std::uint32_t> to = mpb_offset(target);
  const std::optional<std::uint32_t> from = mpb_offset(source);
  const bool put = operation == Operation::put;
  if (to ? !belongs_to_program(*to, bytes) : put) return RCCE_ERROR_TARGET;
  if (from ? !belongs_to_program(*from, bytes) : !put) return RCCE_ERROR_SOURCE;
  if (to && from && ue == self() && *to < *from + bytes && *from < *to + bytes) {
    return RCCE_ERROR_DATA_OVERLAP;
  }
  const bool aligned = to.value_or(0) % unit == 0 && from.value_or(0) % unit == 0;
  return aligned ? RCCE_SUCCESS : RCCE_ERROR_ALIGNMENT;
}

void copy(Operation operation, t_vcharp target, t_vcharp source, std::size_t bytes, int ue) {
  const bool put = operation == Operation::put;
  mpb::Move move{.bytes = bytes};
  if (const std::optional<std::uint32_t> offset = mpb_offset(source)) {
    move.from_address = {put ? self() : ue, *offset};
  } else {
    move.from_private = bytes_at(source, bytes).data();
  }
  if (const std::optional<std::uint32_t> offset = mpb_offset(target)) {
    move.to_address = {put ? ue : self(), *offset};
  } else {
    move.to_private = bytes_at(target, bytes).data();
  }
  if (bytes > 0) backend().access().move(move);
}

[[gnu::always_inline]] inline int access(Operation operation, t_vcharp target, t_vcharp source,
                                         int size, int ue, Granularity granularity) {
  if (const int error = check_access(operation, target, source, size, ue, granularity)) {
    return return_error(Topic::comm, error);
  }
  const auto observed =
      observe(mpb::CallKind::access, operation == Operation::put ? "RCCE_put" : "RCCE_get", ue);
  copy(operation, target, source, static_cast<std::size_t>(size), ue);
  return RCCE_SUCCESS;
}

/// RCCE's protocol, on flags that the program can see and may use for other things too.
struct Message {
  char* data;
  t_vcharp combuf;
  std::size_t chunk;
  RCCE_FLAG* ready;
  RCCE_FLAG* sent;
  std::size_t size;
  int peer;
  FlagLocation ready_flag = {};
  FlagLocation sent_flag = {};

  /// Checks the arguments, and locates the flags.
  [[nodiscard]] int prepare(Operation operation) {
    const bool put = operation == Operation::put;
    if (!is_core(peer) || (peer == self() && size > 0)) return RCCE_ERROR_ID;
    if (size == 0) return RCCE_SUCCESS;
    if (chunk == 0) return RCCE_ERROR_MESSAGE_LENGTH;
    if (const int error = check_buffer(data, size, put ? RCCE_ERROR_SOURCE : RCCE_ERROR_TARGET)) {
      return error;
    }
    if (!in_program_mpb(combuf, std::min(chunk, size))) {
      return put ? RCCE_ERROR_TARGET : RCCE_ERROR_SOURCE;
    }
    if (ready == nullptr || sent == nullptr) return RCCE_ERROR_FLAG_UNDEFINED;
    const int error = locate(*ready, ready_flag);
    return error != RCCE_SUCCESS ? error : locate(*sent, sent_flag);
  }

  [[nodiscard]] t_vcharp at(std::size_t done) const {
    return reinterpret_cast<t_vcharp>(data) + done;
  }

  void send() const {
    const auto observed = observe(mpb::CallKind::access, "RCCE_send", peer);
    for (std::size_t done = 0; done < size; done += chunk) {
      copy(Operation::put, combuf, at(done), std::min(chunk, size - done), self());
      write_flag(sent_flag, RCCE_FLAG_SET, peer);
      await_flag(ready_flag, RCCE_FLAG_SET);
      write_flag(ready_flag, RCCE_FLAG_UNSET, self());
    }
  }

  void receive() const {
    const auto observed = observe(mpb::CallKind::access, "RCCE_recv", peer);
    for (std::size_t done = 0; done < size; done += chunk) {
      await_flag(sent_flag, RCCE_FLAG_SET);
      write_flag(sent_flag, RCCE_FLAG_UNSET, self());
      copy(Operation::get, at(done), combuf, std::min(chunk, size - done), peer);
      write_flag(ready_flag, RCCE_FLAG_SET, peer);
    }
  }
};

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_put(t_vcharp target, t_vcharp source, int size, int ue) {
  return access(Operation::put, target, source, size, ue, Granularity::line);
}

int RCCE_get(t_vcharp target, t_vcharp source, int size, int ue) {
  return access(Operation::get, target, source, size, ue, Granularity::line);
}

int iRCCE_put(t_vcharp target, t_vcharp source, int size, int ue) {
  return access(Operation::put, target, source, size, ue, Granularity::byte);
}

int iRCCE_get(t_vcharp target, t_vcharp source, int size, int ue) {
  return access(Operation::get, target, source, size, ue, Granularity::byte);
}

int RCCE_put_char(t_vcharp target, t_vcharp source, int ue) {
  return iRCCE_put(target, source, 1, ue);
}

int RCCE_get_char(t_vcharp target, t_vcharp source, int ue) {
  const auto observed = observe(mpb::CallKind::access, "RCCE_get_char", is_core(ue) ? ue : -1);
  const int result = iRCCE_get(target, source, 1, ue);
  backend().progress().relax();  // Programs poll such bytes as flags.
  return result;
}

void* iRCCE_memcpy(void* target, const void* source, size_t size) {
  auto* const to = static_cast<t_vcharp>(target);
  auto* const from = static_cast<t_vcharp>(const_cast<void*>(source));
  if (!mpb_offset(to) && !mpb_offset(from))
    return size > 0 ? std::memcpy(target, source, size) : target;
  // It has no result by which to report an error.
  const auto observed = observe(mpb::CallKind::access, "iRCCE_memcpy");
  for (t_vcharp side : {to, from}) {
    if (mpb_offset(side) && !in_program_mpb(side, size))
      backend().fail("a copy of ", size, " bytes leaves the program's part of the MPB");
  }
  copy(Operation::put, to, from, size, self());
  return target;
}

void* iRCCE_memcpy_put(void* target, const void* source, size_t size) {
  return iRCCE_memcpy(target, source, size);
}

void* iRCCE_memcpy_get(void* target, const void* source, size_t size) {
  return iRCCE_memcpy(target, source, size);
}

int RCCE_gory_send(char* data, t_vcharp combuf, size_t chunk, RCCE_FLAG* ready, RCCE_FLAG* sent,
                   size_t size, int dest) {
  Message message{data, combuf, chunk, ready, sent, size, dest};
  if (const int error = message.prepare(Operation::put)) return return_error(Topic::comm, error);
  message.send();
  return RCCE_SUCCESS;
}

int RCCE_gory_recv(char* data, t_vcharp combuf, size_t chunk, RCCE_FLAG* ready, RCCE_FLAG* sent,
                   size_t size, int source) {
  Message message{data, combuf, chunk, ready, sent, size, source};
  if (const int error = message.prepare(Operation::get)) return return_error(Topic::comm, error);
  message.receive();
  return RCCE_SUCCESS;
}

int RCCE_gory_recv_test(char* data, t_vcharp combuf, size_t chunk, RCCE_FLAG* ready,
                        RCCE_FLAG* sent, size_t size, int source, int* done) {
  Message message{data, combuf, chunk, ready, sent, size, source};
  if (const int error = message.prepare(Operation::get)) return return_error(Topic::comm, error);
  if (done == nullptr) return return_error(Topic::comm, RCCE_ERROR_VAL_UNDEFINED);
  RCCE_FLAG_STATUS status = RCCE_FLAG_SET;
  if (size > 0) RCCE_flag_read(*sent, &status, self());
  *done = status == RCCE_FLAG_SET ? 1 : 0;
  if (*done != 0) message.receive();
  return RCCE_SUCCESS;
}
