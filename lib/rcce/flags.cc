// Writing, reading and waiting for flags, with or without a tag.
#include "lib/rcce/flags.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "iRCCE.h"
#include "lib/rcce/locks.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

/// A tag fills the end of its flag's line.
using TagBytes = std::array<std::byte, iRCCE_MAX_TAGGED_LEN>;
constexpr std::uint32_t tag_offset = RCCE_LINE_SIZE - iRCCE_MAX_TAGGED_LEN;

/// The program's buffer for a tag, if it passed one.
struct Tag {
  void* data = nullptr;
  int size = 0;

  [[nodiscard]] bool empty() const { return data == nullptr || size == 0; }
  [[nodiscard]] std::span<std::byte> bytes() const {
    return bytes_at(data, static_cast<std::size_t>(std::min(size, iRCCE_MAX_TAGGED_LEN)));
  }
  /// As with a message, what fits is delivered, so that no other core is left waiting.
  [[nodiscard]] int result() const {
    if (empty() || size <= iRCCE_MAX_TAGGED_LEN) return RCCE_SUCCESS;
    return return_error(Topic::synch, RCCE_ERROR_MESSAGE_LENGTH);
  }
};

std::uint8_t read_byte(const FlagLocation& flag, int ue) {
  const mpb::Address byte{ue, flag.offset};
  return mpb::byte_in(backend().access().read_flag(byte), byte);
}

void write_tag(const FlagLocation& flag, int ue, const Tag& tag) {
  if (tag.empty()) return;
  TagBytes padded{};
  std::ranges::copy(tag.bytes(), padded.begin());
  backend().access().move({.from_private = padded.data(),
                           .to_address = {ue, flag.offset + tag_offset},
                           .bytes = padded.size(),
                           .registers = mpb::Registers::source});
}

void read_tag(const FlagLocation& flag, int ue, const Tag& tag) {
  if (tag.empty()) return;
  TagBytes padded{};
  backend().access().move({.from_address = {ue, flag.offset + tag_offset},
                           .to_private = padded.data(),
                           .bytes = padded.size(),
                           .registers = mpb::Registers::target});
  std::copy_n(padded.begin(), tag.bytes().size(), tag.bytes().begin());
}

int check(const volatile void* flag, RCCE_FLAG_STATUS status, int ue, const Tag& tag,
          FlagLocation& location) {
  if (!is_core(ue)) return RCCE_ERROR_ID;
  if (status != RCCE_FLAG_SET && status != RCCE_FLAG_UNSET) return RCCE_ERROR_FLAG_STATUS_UNDEFINED;
  if (const int error = locate(flag, location)) return error;
  if (tag.size < 0) return RCCE_ERROR_MESSAGE_LENGTH;
  return tag.empty() || is_tagged(location) ? RCCE_SUCCESS : RCCE_ERROR_FLAG_UNDEFINED;
}

[[gnu::always_inline]] inline int write(const char* name, const RCCE_FLAG* flag,
                                        RCCE_FLAG_STATUS status, int ue, const Tag& tag = {}) {
  FlagLocation location;
  if (const int error = check(flag != nullptr ? *flag : nullptr, status, ue, tag, location))
    return return_error(Topic::synch, error);
  const auto observed = observe(mpb::CallKind::access, name, ue);
  write_tag(location, ue, tag);
  write_flag(location, status, ue);
  return tag.result();
}

[[gnu::always_inline]] inline int read(const char* name, const volatile void* flag,
                                       RCCE_FLAG_STATUS* status, int ue, const Tag& tag = {}) {
  FlagLocation location;
  if (const int error = check(flag, RCCE_FLAG_SET, ue, tag, location))
    return return_error(Topic::synch, error);
  if (status == nullptr) return return_error(Topic::synch, RCCE_ERROR_VAL_UNDEFINED);
  const auto observed = observe(mpb::CallKind::access, name, ue);
  *status = read_flag(location, ue);
  read_tag(location, ue, tag);
  // Either status may be the one that a loop is waiting to see change.
  backend().progress().relax();
  return tag.result();
}

[[gnu::always_inline]] inline int wait(const char* name, const volatile void* flag,
                                       RCCE_FLAG_STATUS status, const Tag& tag = {}) {
  FlagLocation location;
  if (const int error = check(flag, status, self(), tag, location))
    return return_error(Topic::synch, error);
  const auto observed = observe(mpb::CallKind::access, name);
  await_flag(location, status);
  read_tag(location, self(), tag);
  return tag.result();
}

}  // namespace

void write_flag(const FlagLocation& flag, RCCE_FLAG_STATUS status, int ue) {
  const std::byte bits{status == RCCE_FLAG_SET ? flag.mask : std::uint8_t{0}};
  if (!flag.shares_byte) return backend().access().write_flag_byte({ue, flag.offset}, bits);
  // As in the original, the lock of `ue` keeps the writers of a byte's other bits out.
  const ScopedLock lock(ue);
  const std::byte others = std::byte{read_byte(flag, ue)} & ~std::byte{flag.mask};
  backend().access().write_flag_byte({ue, flag.offset}, others | bits);
}

RCCE_FLAG_STATUS read_flag(const FlagLocation& flag, int ue) {
  return (read_byte(flag, ue) & flag.mask) != 0 ? RCCE_FLAG_SET : RCCE_FLAG_UNSET;
}

void await_flag(const FlagLocation& flag, RCCE_FLAG_STATUS status) {
  backend().access().wait(
      {{self(), flag.offset},
       flag.mask,
       status == RCCE_FLAG_SET ? mpb::Until::bits_set : mpb::Until::bits_clear});
}

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_flag_write(RCCE_FLAG* flag, RCCE_FLAG_STATUS status, int ue) {
  return rcce::write("RCCE_flag_write", flag, status, ue);
}

int RCCE_flag_read(const volatile void* flag, RCCE_FLAG_STATUS* status, int ue) {
  return rcce::read("RCCE_flag_read", flag, status, ue);
}

int RCCE_wait_until(const volatile void* flag, RCCE_FLAG_STATUS status) {
  return rcce::wait("RCCE_wait_until", flag, status);
}

int iRCCE_flag_write(RCCE_FLAG* flag, RCCE_FLAG_STATUS status, int ue) {
  return rcce::write("iRCCE_flag_write", flag, status, ue);
}

int iRCCE_flag_read(RCCE_FLAG flag, RCCE_FLAG_STATUS* status, int ue) {
  return rcce::read("iRCCE_flag_read", flag, status, ue);
}

int iRCCE_wait_until(RCCE_FLAG flag, RCCE_FLAG_STATUS status) {
  return rcce::wait("iRCCE_wait_until", flag, status);
}

int iRCCE_flag_write_tagged(RCCE_FLAG* flag, RCCE_FLAG_STATUS status, int ue, void* tag, int size) {
  return rcce::write("iRCCE_flag_write_tagged", flag, status, ue, {tag, size});
}

int iRCCE_flag_read_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS* status, int ue, void* tag, int size) {
  return rcce::read("iRCCE_flag_read_tagged", flag, status, ue, {tag, size});
}

int iRCCE_wait_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, void* tag, int size) {
  return rcce::wait("iRCCE_wait_tagged", flag, status, {tag, size});
}

int iRCCE_test_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int* done, void* tag, int size) {
  FlagLocation location;
  const Tag buffer{tag, size};
  if (const int error = check(flag, status, self(), buffer, location))
    return return_error(Topic::synch, error);
  const auto observed = observe(mpb::CallKind::access, "iRCCE_test_tagged");
  const bool met = read_flag(location, self()) == status;
  set_result(done, met ? 1 : 0);
  if (met) {
    read_tag(location, self(), buffer);
  } else {
    backend().progress().relax();
  }
  return buffer.result();
}

int iRCCE_get_max_tagged_len() { return iRCCE_MAX_TAGGED_LEN; }
