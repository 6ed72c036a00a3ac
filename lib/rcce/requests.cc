#include "lib/rcce/requests.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>

namespace tilecast::rcce {
namespace {

iRCCE_SEND_REQUEST* sends = nullptr;
iRCCE_RECV_REQUEST* receives = nullptr;
lib::Arrival latest;

/// The link that points to `request`, or else the null one at the end.
template <class Request>
Request*& link_to(Request*& first, const Request* request) {
  Request** link = &first;
  while (*link != nullptr && *link != request) link = &(*link)->next;
  return *link;
}

template <class Request>
lib::Pending& operation_of(const Request& request) {
  return *static_cast<lib::Pending*>(request.operation);
}

template <class Request>
bool is_complete(const Request& request) {
  return backend().requests().complete(operation_of(request));
}

/// Tells a checker whose the buffer is.
template <class Request>
void note(mpb::Event::Kind kind, const Request& request) {
  backend().note({.kind = kind, .buffer = bytes_at(request.privbuf, known_length(request.size))});
}

/// A buffer for any length is taken to reach as far as an `int` can count.
std::span<std::byte> buffer_of(const iRCCE_RECV_REQUEST& request) {
  const std::size_t addressable = UINTPTR_MAX - reinterpret_cast<std::uintptr_t>(request.privbuf);
  return bytes_at(request.privbuf, request.size == any_length
                                       ? std::min<std::size_t>(INT_MAX, addressable)
                                       : request.size);
}

/// Takes a request out of its queue. Its operation is complete, or has never begun.
template <class Request>
lib::Arrival retire(Request*& link) {
  Request& request = *link;
  link = request.next;
  request.finished = 1;
  note(mpb::Event::Kind::finished, request);
  return request.operation != nullptr ? backend().requests().retire(operation_of(request))
                                      : lib::Arrival{};
}

void begin_first_send() {
  if (sends == nullptr) return;
  sends->operation = backend().messages().begin_send(backend().world(), envelope_for(sends->dest),
                                                     bytes_at(sends->privbuf, sends->size));
}

void collect_finished() {
  while (sends != nullptr && is_complete(*sends)) {
    retire(sends);
    begin_first_send();
  }
  for (iRCCE_RECV_REQUEST** link = &receives; *link != nullptr;) {
    iRCCE_RECV_REQUEST& request = **link;
    if (!is_complete(request)) {
      link = &request.next;
      continue;
    }
    const lib::Arrival arrival = retire(*link);
    request.source = arrival.core;
    if (request.size == any_length) request.size = arrival.bytes;
    request.result = note_arrival(arrival, buffer_of(request));
  }
}

bool any_complete(void* /*context*/) {
  for (const iRCCE_RECV_REQUEST* request = receives; request != nullptr; request = request->next) {
    if (is_complete(*request)) return true;
  }
  return sends != nullptr && is_complete(*sends);
}

}  // namespace

lib::Arrival& latest_arrival() { return latest; }

int note_arrival(const lib::Arrival& arrival, std::span<const std::byte> buffer) {
  latest = arrival;
  if (arrival.bytes <= PAD32byte(buffer.size())) return RCCE_SUCCESS;
  backend().note({mpb::Event::Kind::size_mismatch, {arrival.core, 0}, arrival.bytes, buffer});
  return return_error(Topic::comm, RCCE_ERROR_MESSAGE_LENGTH);
}

void enqueue(iRCCE_SEND_REQUEST& request) {
  link_to(sends, &request) = &request;
  note(mpb::Event::Kind::request_reads, request);
  if (sends == &request) begin_first_send();
  collect_finished();
}

void enqueue(iRCCE_RECV_REQUEST& request) {
  link_to(receives, &request) = &request;
  note(mpb::Event::Kind::request_writes, request);
  request.operation = backend().messages().begin_receive(
      backend().world(), envelope_for(request.source), buffer_of(request));
  collect_finished();
}

int status(const iRCCE_SEND_REQUEST* request) {
  if (request == nullptr) return sends == nullptr ? iRCCE_SUCCESS : iRCCE_PENDING;
  if (request->finished != 0) return iRCCE_SUCCESS;
  if (link_to(sends, request) == nullptr) return iRCCE_NOT_ENQUEUED;
  return request == sends ? iRCCE_PENDING : iRCCE_RESERVED;
}

int status(const iRCCE_RECV_REQUEST* request) {
  if (request == nullptr) return receives == nullptr ? iRCCE_SUCCESS : iRCCE_PENDING;
  if (request->finished != 0) return request->result;
  bool behind = false;
  for (const iRCCE_RECV_REQUEST* older = receives; older != nullptr; older = older->next) {
    if (older == request) return behind ? iRCCE_RESERVED : iRCCE_PENDING;
    behind = behind || older->source == request->source;
  }
  return iRCCE_NOT_ENQUEUED;
}

int cancel(iRCCE_SEND_REQUEST* request) {
  iRCCE_SEND_REQUEST*& link = link_to(sends, request);
  if (link == nullptr) return iRCCE_NOT_ENQUEUED;
  if (request == sends) return iRCCE_PENDING;
  retire(link);
  return iRCCE_SUCCESS;
}

int cancel(iRCCE_RECV_REQUEST* request) {
  iRCCE_RECV_REQUEST*& link = link_to(receives, request);
  if (link == nullptr) return iRCCE_NOT_ENQUEUED;
  if (!backend().messages().cancel(operation_of(*request))) return iRCCE_PENDING;
  retire(link);
  return iRCCE_SUCCESS;
}

void push_requests() {
  backend().progress().poll();
  collect_finished();
}

void await_a_request() {
  backend().progress().wait_until(any_complete, nullptr);
  collect_finished();
}

// The original's small sends need no further call of the sender's, so programs leave them unwaited.
void flush_sends() {
  await("RCCE_finalize", [] { return status(all_sends); });
}

}  // namespace tilecast::rcce
