// The messages that a core has under way. Sends form one queue, of which only the first has begun.
// Receives all begin at once, and the library matches them in order.
#pragma once

#include <cstddef>
#include <span>

#include "iRCCE.h"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {

// In place of a request, these stand for all of their kind.
inline constexpr iRCCE_SEND_REQUEST* all_sends = nullptr;
inline constexpr iRCCE_RECV_REQUEST* all_receives = nullptr;

/// RCCE's messages have no tag, and a send waits for its receive. Programs pad the length on one
/// side only, so lengths need not agree.
inline lib::Envelope envelope_for(int core) {
  return {.context = 0x5243'4345'0000'0001,
          .core = core,
          .exact = false,
          .truncate = true,
          .synchronous = true,
          .tagged = false};
}

/// The message that was received or probed last.
lib::Arrival& latest_arrival();
/// Notes a message as the latest, and returns the result of its receive.
int note_arrival(const lib::Arrival& arrival, std::span<const std::byte> buffer);

void enqueue(iRCCE_SEND_REQUEST& request);
void enqueue(iRCCE_RECV_REQUEST& request);

/// iRCCE's result for the request, or for all of its kind if it is null.
int status(const iRCCE_SEND_REQUEST* request);
int status(const iRCCE_RECV_REQUEST* request);
inline bool is_unfinished(int status) {
  return status == iRCCE_PENDING || status == iRCCE_RESERVED;
}

int cancel(iRCCE_SEND_REQUEST* request);
int cancel(iRCCE_RECV_REQUEST* request);

/// If the request is under way, `completion` will report its end, and the result is true.
bool report_end(const iRCCE_SEND_REQUEST* request, rma::Completion& completion);
bool report_end(const iRCCE_RECV_REQUEST* request, rma::Completion& completion);

/// Advances all requests without waiting.
void push_requests();
/// Waits until one more request has finished. There must be one that has not.
void await_a_request();

/// One iteration of a program's polling loop. `status` is called after the requests have advanced.
template <class Status>
[[gnu::always_inline]] inline int poll(const char* name, Status status) {
  const auto observed = observe(mpb::CallKind::wait, name);
  push_requests();
  const int result = status();
  if (is_unfinished(result)) backend().progress().relax();
  return result;
}

template <class Status>
[[gnu::always_inline]] inline int await(const char* name, Status status) {
  const auto observed = observe(mpb::CallKind::wait, name);
  for (;; await_a_request()) {
    if (const int result = status(); !is_unfinished(result)) return result;
  }
}

}  // namespace tilecast::rcce
