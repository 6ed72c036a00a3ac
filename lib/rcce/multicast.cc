// iRCCE's multicast: a broadcast over the world. A receiver need not know the sender or the length,
// so an allreduce first tells both to all cores.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>

#include "lib/rcce/requests.hpp"

namespace tilecast::rcce {
namespace {

/// What is sent. Its `core` is negative unless exactly one core sends.
lib::Arrival agree_on_message(bool sends, std::size_t size) {
  // The maximum gives the highest sender, the lowest, and the length.
  std::array<long, 3> values{-1, -cores(), 0};
  if (sends) values = {self(), -self(), static_cast<long>(size)};
  char* const bytes = reinterpret_cast<char*>(values.data());
  RCCE_allreduce(bytes, bytes, values.size(), RCCE_LONG, RCCE_MAX, RCCE_COMM_WORLD);
  return {.core = values[0] == -values[1] ? static_cast<int>(values[0]) : -1,
          .bytes = static_cast<std::size_t>(values[2])};
}

/// Keeps what fits of a message that is longer than the buffer.
void receive_truncated(char* data, std::size_t size, const lib::Arrival& message) {
  auto* const whole = static_cast<char*>(std::malloc(message.bytes));
  if (whole == nullptr)
    backend().fail("there is no memory for a multicast of ", message.bytes, " bytes");
  RCCE_bcast(whole, message.bytes, message.core, RCCE_COMM_WORLD);
  std::copy_n(whole, size, data);
  std::free(whole);
}

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int iRCCE_msend(char* data, size_t size) {
  if (const int error = check_buffer(data, size, RCCE_ERROR_SOURCE))
    return return_error(Topic::comm, error);
  if (size == 0) return iRCCE_SUCCESS;
  if (agree_on_message(true, size).core < 0) return return_error(Topic::comm, RCCE_ERROR_ID);
  return RCCE_bcast(data, size, self(), RCCE_COMM_WORLD);
}

int iRCCE_mrecv(char* data, size_t size, int source) {
  const bool any_source = source == iRCCE_ANY_SOURCE;
  if (!any_source && (!is_core(source) || source == self()))
    return return_error(Topic::comm, RCCE_ERROR_ID);
  if (const int error = check_buffer(data, size == any_length ? 1 : size, RCCE_ERROR_TARGET))
    return return_error(Topic::comm, error);
  if (size == 0) return iRCCE_SUCCESS;
  const lib::Arrival message = agree_on_message(false, 0);
  if (message.core < 0) return return_error(Topic::comm, RCCE_ERROR_ID);
  if (message.bytes <= size) {
    RCCE_bcast(data, message.bytes, message.core, RCCE_COMM_WORLD);
  } else {
    receive_truncated(data, size, message);
  }
  const int result = note_arrival(message, bytes_at(data, std::min(size, message.bytes)));
  return any_source || source == message.core ? result : return_error(Topic::comm, RCCE_ERROR_ID);
}

int iRCCE_mcast(char* data, size_t size, int root) {
  return root == self() ? iRCCE_msend(data, size) : iRCCE_mrecv(data, size, root);
}
