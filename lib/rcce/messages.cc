// The sends, receives and probes of RCCE's simple interface and of iRCCE. They all match each
// other.
#include <cstddef>
#include <optional>

#include "lib/rcce/requests.hpp"

namespace tilecast::rcce {
namespace {

static_assert(iRCCE_ANY_SOURCE == rma::any_core);
static_assert(static_cast<std::size_t>(iRCCE_ANY_LENGTH) == any_length);

bool is_source(int source) { return source == iRCCE_ANY_SOURCE || is_core(source); }

int check_send(const char* data, std::size_t size, int dest) {
  return is_core(dest) ? check_buffer(data, size, RCCE_ERROR_SOURCE) : RCCE_ERROR_ID;
}

int check_receive(const char* data, std::size_t size, int source) {
  if (!is_source(source)) return RCCE_ERROR_ID;
  return check_buffer(data, size == any_length ? 1 : size, RCCE_ERROR_TARGET);
}

bool has_requests(const auto* kind) { return status(kind) != iRCCE_SUCCESS; }

int start_send(char* data, std::size_t size, int dest, iRCCE_SEND_REQUEST& request) {
  request = {data, size, dest, size == 0 ? 1 : 0, nullptr, nullptr};
  if (size > 0) enqueue(request);
  return status(&request);
}

int start_receive(char* data, std::size_t size, int source, iRCCE_RECV_REQUEST& request) {
  request = {data, size, source, size == 0 ? 1 : 0, iRCCE_SUCCESS, nullptr, nullptr};
  if (size > 0) enqueue(request);
  return status(&request);
}

/// Only the first of the queued sends advances by itself, so a call that blocks joins the queues.
[[gnu::always_inline]] inline int send(char* data, std::size_t size, int dest) {
  if (const int error = check_send(data, size, dest)) return return_error(Topic::comm, error);
  if (size == 0) return RCCE_SUCCESS;
  if (dest == self() && !has_requests(all_receives))
    return return_error(Topic::comm, RCCE_ERROR_ID);
  const auto observed = observe(mpb::CallKind::send, "RCCE_send", dest, size);
  if (!has_requests(all_sends)) {
    backend().messages().send(envelope_for(dest), bytes_at(data, size));
    return RCCE_SUCCESS;
  }
  iRCCE_SEND_REQUEST request;
  start_send(data, size, dest, request);
  return await("RCCE_send", [&] { return status(&request); });
}

[[gnu::always_inline]] inline int receive(char* data, std::size_t size, int source) {
  if (const int error = check_receive(data, size, source)) return return_error(Topic::comm, error);
  if (size == 0) return RCCE_SUCCESS;
  if (source == self() && !has_requests(all_sends)) return return_error(Topic::comm, RCCE_ERROR_ID);
  const auto observed = observe(mpb::CallKind::receive, "RCCE_recv", source, known_length(size));
  if (!has_requests(all_sends) && size != any_length) {
    const std::span<std::byte> buffer = bytes_at(data, size);
    return note_arrival(backend().messages().receive(envelope_for(source), buffer), buffer);
  }
  iRCCE_RECV_REQUEST request;
  start_receive(data, size, source, request);
  return await("RCCE_recv", [&] { return status(&request); });
}

/// True if there is a message, which is then the latest.
[[gnu::always_inline]] inline bool probe(int source) {
  return poll("iRCCE_iprobe", [source] {
           const std::optional<lib::Arrival> arrival =
               backend().messages().probe(envelope_for(source));
           if (arrival) latest_arrival() = *arrival;
           return arrival ? iRCCE_SUCCESS : iRCCE_PENDING;
         }) == iRCCE_SUCCESS;
}

[[gnu::always_inline]] inline int receive_if_sent(char* data, std::size_t size, int source,
                                                  int* done) {
  if (const int error = check_receive(data, size, source)) return return_error(Topic::comm, error);
  if (done == nullptr) return return_error(Topic::comm, RCCE_ERROR_VAL_UNDEFINED);
  *done = size == 0 || probe(source) ? 1 : 0;
  return size > 0 && *done != 0 ? receive(data, size, latest_arrival().core) : RCCE_SUCCESS;
}

template <class Request>
[[gnu::always_inline]] inline int test(const char* name, const Request* request, int* done) {
  const int result = poll(name, [request] { return status(request); });
  set_result(done, is_unfinished(result) ? 0 : 1);
  return result;
}

[[gnu::always_inline]] inline int probe_once(int source, int* found, int* flag) {
  if (!is_source(source)) return return_error(Topic::comm, RCCE_ERROR_ID);
  const bool sent = probe(source);
  if (sent) set_result(found, latest_arrival().core);
  set_result(flag, sent ? 1 : 0);
  return iRCCE_SUCCESS;
}

int return_cancel(int result, int* cancelled) {
  set_result(cancelled, result == iRCCE_SUCCESS ? 1 : 0);
  return result;
}

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_send(char* data, size_t size, int dest) { return send(data, size, dest); }

int RCCE_recv(char* data, size_t size, int source) {
  if (size == any_length) return return_error(Topic::comm, RCCE_ERROR_MESSAGE_LENGTH);
  return is_core(source) ? receive(data, size, source) : return_error(Topic::comm, RCCE_ERROR_ID);
}

int RCCE_recv_test(char* data, size_t size, int source, int* done) {
  if (size == any_length) return return_error(Topic::comm, RCCE_ERROR_MESSAGE_LENGTH);
  if (!is_core(source)) return return_error(Topic::comm, RCCE_ERROR_ID);
  return receive_if_sent(data, size, source, done);
}

int iRCCE_send(char* data, size_t size, int dest) { return send(data, size, dest); }
int iRCCE_ssend(char* data, size_t size, int dest) { return send(data, size, dest); }
int iRCCE_recv(char* data, size_t size, int source) { return receive(data, size, source); }
int iRCCE_srecv(char* data, size_t size, int source) { return receive(data, size, source); }

int iRCCE_recv_test(char* data, size_t size, int source, int* done) {
  return receive_if_sent(data, size, source, done);
}

int iRCCE_srecv_test(char* data, size_t size, int source, int* done) {
  return receive_if_sent(data, size, source, done);
}

int iRCCE_iprobe(int source, int* found, int* flag) { return probe_once(source, found, flag); }

int iRCCE_probe(int source, int* found) {
  for (int sent = 0; sent == 0;) {
    if (const int error = probe_once(source, found, &sent)) return error;
  }
  return iRCCE_SUCCESS;
}

int iRCCE_isend(char* data, size_t size, int dest, iRCCE_SEND_REQUEST* request) {
  if (request == nullptr) return send(data, size, dest);
  if (const int error = check_send(data, size, dest)) {
    start_send(data, 0, dest, *request);  // So that a wait for it returns.
    return return_error(Topic::comm, error);
  }
  const auto observed = observe(mpb::CallKind::send, "iRCCE_isend", dest, size);
  return start_send(data, size, dest, *request);
}

int iRCCE_irecv(char* data, size_t size, int source, iRCCE_RECV_REQUEST* request) {
  if (request == nullptr) return receive(data, size, source);
  if (const int error = check_receive(data, size, source)) {
    start_receive(data, 0, source, *request);
    return return_error(Topic::comm, error);
  }
  const auto observed = observe(mpb::CallKind::receive, "iRCCE_irecv", source, known_length(size));
  return start_receive(data, size, source, *request);
}

int iRCCE_issend(char* data, size_t size, int dest, iRCCE_SEND_REQUEST* request) {
  return iRCCE_isend(data, size, dest, request);
}

int iRCCE_isrecv(char* data, size_t size, int source, iRCCE_RECV_REQUEST* request) {
  return iRCCE_irecv(data, size, source, request);
}

int iRCCE_isend_test(iRCCE_SEND_REQUEST* request, int* done) {
  return test("iRCCE_isend_test", request, done);
}

int iRCCE_irecv_test(iRCCE_RECV_REQUEST* request, int* done) {
  return test("iRCCE_irecv_test", request, done);
}

int iRCCE_isend_push() { return test("iRCCE_isend_push", all_sends, nullptr); }
int iRCCE_irecv_push() { return test("iRCCE_irecv_push", all_receives, nullptr); }

int iRCCE_isend_wait(iRCCE_SEND_REQUEST* request) {
  return await("iRCCE_isend_wait", [request] { return status(request); });
}

int iRCCE_irecv_wait(iRCCE_RECV_REQUEST* request) {
  return await("iRCCE_irecv_wait", [request] { return status(request); });
}

int iRCCE_isend_cancel(iRCCE_SEND_REQUEST* request, int* cancelled) {
  return return_cancel(cancel(request), cancelled);
}

int iRCCE_irecv_cancel(iRCCE_RECV_REQUEST* request, int* cancelled) {
  return return_cancel(cancel(request), cancelled);
}

int iRCCE_get_dest(iRCCE_SEND_REQUEST* request) {
  return request != nullptr ? request->dest : iRCCE_ERROR;
}

int iRCCE_get_source(iRCCE_RECV_REQUEST* request) {
  return request != nullptr ? request->source : latest_arrival().core;
}

int iRCCE_get_size(iRCCE_SEND_REQUEST* send, iRCCE_RECV_REQUEST* receive) {
  if (send != nullptr) return static_cast<int>(send->size);
  return receive != nullptr ? static_cast<int>(receive->size) : iRCCE_get_length();
}

int iRCCE_get_length() { return static_cast<int>(latest_arrival().bytes); }
