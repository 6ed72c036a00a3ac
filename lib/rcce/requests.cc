#include "lib/rcce/requests.hpp"
#include "lib/runtime/completion_queue.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <new>

namespace tilecast::rcce {
namespace {

/// A request that is under way. The request's `operation` points here while its `self` is set.
template <class Request>
struct Operation : base::ListLink {
  Request* request = nullptr;
  lib::Pending* pending = nullptr;  ///< Null for a send that has not begun.
  base::IntrusiveList<rma::Completion> wait_list_entries;
};
using Send = Operation<iRCCE_SEND_REQUEST>;
using Receive = Operation<iRCCE_RECV_REQUEST>;

struct Queues {
  base::IntrusiveList<Send> sends;
  std::span<base::IntrusiveList<Receive>> receives_by_source;  ///< `iRCCE_ANY_SOURCE` comes first.
  lib::CompletionQueue receives{backend()};
};

Queues& queues() {
  static Queues all;
  return all;
}

lib::Arrival latest;

base::IntrusiveList<Receive>& receives_from(int source) {
  using List = base::IntrusiveList<Receive>;
  std::span<List>& lists = queues().receives_by_source;
  if (lists.empty()) {
    const std::size_t count = static_cast<std::size_t>(cores()) + 1;
    lists = {static_cast<List*>(lib::reserve_private(backend(), count * sizeof(List))), count};
    for (List& list : lists) new (&list) List;
  }
  return lists[static_cast<std::size_t>(source - iRCCE_ANY_SOURCE)];
}

/// Null unless the request is under way. It may be a copy, or never have been initialised.
template <class Request>
Operation<Request>* operation_of(const Request* request) {
  if (request == nullptr || request->self != request) return nullptr;
  return static_cast<Operation<Request>*>(request->operation);
}

template <class Request>
Operation<Request>& make_operation(Request& request) {
  auto* operation =
      new (lib::reserve_private(backend(), sizeof(Operation<Request>))) Operation<Request>;
  operation->request = request.self = &request;
  request.operation = operation;
  return *operation;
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
lib::Arrival retire(Operation<Request>& operation) {
  Request& request = *operation.request;
  lib::Pending* const pending = operation.pending;
  request.self = nullptr;
  request.finished = 1;
  operation.unlink();
  while (rma::Completion* const entry = operation.wait_list_entries.front()) entry->report();
  backend().arena().release(&operation);
  note(mpb::Event::Kind::finished, request);
  return pending != nullptr ? backend().requests().retire(*pending) : lib::Arrival{};
}

void begin_first_send() {
  Send* const send = queues().sends.front();
  if (send == nullptr) return;
  const iRCCE_SEND_REQUEST& request = *send->request;
  send->pending = backend().messages().begin_send(backend().world(), envelope_for(request.dest),
                                                  bytes_at(request.privbuf, request.size));
}

bool first_send_is_complete() {
  const Send* const send = queues().sends.front();
  return send != nullptr && backend().requests().complete(*send->pending);
}

void collect_finished() {
  while (first_send_is_complete()) {
    retire(*queues().sends.front());
    begin_first_send();
  }
  while (const lib::Pending* const pending = queues().receives.first_complete()) {
    Receive& receive = *static_cast<Receive*>(pending->holder);
    iRCCE_RECV_REQUEST& request = *receive.request;
    const lib::Arrival arrival = retire(receive);
    request.source = arrival.core;
    if (request.size == any_length) request.size = arrival.bytes;
    request.result = note_arrival(arrival, buffer_of(request));
  }
}

bool any_complete(void* /*context*/) {
  return queues().receives.first_complete() != nullptr || first_send_is_complete();
}

template <class Request>
bool report_end_of(const Request* request, rma::Completion& completion) {
  Operation<Request>* const operation = operation_of(request);
  if (operation != nullptr) operation->wait_list_entries.push_back(completion);
  return operation != nullptr;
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
  Send& send = make_operation(request);
  queues().sends.push_back(send);
  note(mpb::Event::Kind::request_reads, request);
  if (queues().sends.front() == &send) begin_first_send();
  collect_finished();
}

void enqueue(iRCCE_RECV_REQUEST& request) {
  Receive& receive = make_operation(request);
  receives_from(request.source).push_back(receive);
  note(mpb::Event::Kind::request_writes, request);
  receive.pending = backend().messages().begin_receive(
      backend().world(), envelope_for(request.source), buffer_of(request));
  receive.pending->holder = &receive;
  queues().receives.add(*receive.pending);
  collect_finished();
}

int status(const iRCCE_SEND_REQUEST* request) {
  if (request == nullptr) return queues().sends.empty() ? iRCCE_SUCCESS : iRCCE_PENDING;
  if (request->finished != 0) return iRCCE_SUCCESS;
  const Send* const send = operation_of(request);
  if (send == nullptr) return iRCCE_NOT_ENQUEUED;
  return send == queues().sends.front() ? iRCCE_PENDING : iRCCE_RESERVED;
}

int status(const iRCCE_RECV_REQUEST* request) {
  if (request == nullptr) return queues().receives.any() == nullptr ? iRCCE_SUCCESS : iRCCE_PENDING;
  if (request->finished != 0) return request->result;
  const Receive* const receive = operation_of(request);
  if (receive == nullptr) return iRCCE_NOT_ENQUEUED;
  return receive == receives_from(request->source).front() ? iRCCE_PENDING : iRCCE_RESERVED;
}

int cancel(iRCCE_SEND_REQUEST* request) {
  Send* const send = operation_of(request);
  if (send == nullptr) return iRCCE_NOT_ENQUEUED;
  if (send == queues().sends.front()) return iRCCE_PENDING;
  retire(*send);
  return iRCCE_SUCCESS;
}

int cancel(iRCCE_RECV_REQUEST* request) {
  Receive* const receive = operation_of(request);
  if (receive == nullptr) return iRCCE_NOT_ENQUEUED;
  if (!backend().messages().cancel(*receive->pending)) return iRCCE_PENDING;
  retire(*receive);
  return iRCCE_SUCCESS;
}

bool report_end(const iRCCE_SEND_REQUEST* request, rma::Completion& completion) {
  return report_end_of(request, completion);
}

bool report_end(const iRCCE_RECV_REQUEST* request, rma::Completion& completion) {
  return report_end_of(request, completion);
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
