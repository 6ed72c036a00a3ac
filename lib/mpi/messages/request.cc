#include "lib/mpi/messages/request.hpp"

#include "emulator/check/report.hpp"

namespace tilecast::mpi {
namespace {

constinit std::uint64_t requests_begun = 0;

/// Only under --check.
base::IntrusiveList<Request>& handed_out() {
  static auto* const list = new base::IntrusiveList<Request>;
  return *list;
}

}  // namespace

void Request::begin(const Call& call) {
  state_ = State::active;
  serial_ = ++requests_begun;
  begun_ = call.call();
  status_ = make_status();
}

void Request::finish_now(const Call& call) {
  finish(call);
  state_ = State::finished;
}

void Request::await(Call& call) {
  if (!complete()) call.wait_until([this] { return complete(); });
  if (state_ == State::active) finish_now(call);
}

int Request::take_status(MPI_Status& status) {
  state_ = State::inactive;
  status = status_;
  return status_.MPI_ERROR;
}

void Request::fail_with(int code) const { fail_on(owner(), code, error_text_.c_str()); }

void Request::conclude(Call& call, MPI_Status* status) {
  await(call);
  give_status(status_, status);
  if (status_.MPI_ERROR != MPI_SUCCESS) fail_with(status_.MPI_ERROR);
}

void Request::hand_out(MPI_Request& handle) {
  publish(handle);
  if (process.checked) handed_out().push_back(*this);
}

void Request::cancel() {
  fail_on(owner(), MPI_ERR_REQUEST, "only a send or a receive can be cancelled");
}

void Request::abandon(Call& /*call*/) {
  fail_on(owner(), MPI_ERR_REQUEST, "only a send or a receive can be freed while it is active");
}

void Request::note_length(int source, const lib::Arrival& arrival, std::size_t room) {
  if (arrival.bytes <= room) return;
  status_.MPI_ERROR = MPI_ERR_TRUNCATE;
  error_text_ = describe_truncation(source, arrival.tag, arrival.bytes, room);
  if (!process.checked) return;
  error_text_ += " in " + emulator::check::CallSite{0, begun_.name, begun_.where}.call();
}

bool TransferSet::is_complete() {
  while (first_incomplete_ < transfers_.size() && transfers_[first_incomplete_].complete()) {
    ++first_incomplete_;
  }
  return first_incomplete_ == transfers_.size();
}

void TransferSet::finish(const Call& call) {
  for (Transfer& transfer : transfers_) {
    const lib::Arrival arrival = transfer.finish(call);
    if (arrival.core >= 0) note_length(team_.group.rank_of(arrival.core), arrival, transfer.room());
  }
  held_.release();
}

Request& request_of(MPI_Request handle) {
  auto* const found = find<Request>(handle);
  if (found != nullptr && found->is_published()) return *found;
  fail_handle(MPI_ERR_REQUEST, "request", "MPI_REQUEST_NULL", handle == MPI_REQUEST_NULL);
}

void require_no_requests(const Call& call) {
  while (Request* const request = handed_out().front()) {
    request->unlink();
    if (!request->is_published()) continue;
    const emulator::check::CallSite site{process.world->rank, request->begun().name,
                                         request->begun().where};
    const bool inactive = request->state() == Request::State::inactive;
    call.report("leaked request", "a request is never ", inactive ? "freed" : "completed", "\n  ",
                site.who(), inactive ? " last uses it in " : " begins it in ", site.call());
  }
}

}  // namespace tilecast::mpi
