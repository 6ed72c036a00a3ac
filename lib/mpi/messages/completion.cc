// The functions that wait for requests, test them and free them, and those that read a status.
#include <algorithm>
#include <utility>

#include "lib/mpi/messages/request.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/runtime/request_calls.hpp"

namespace tilecast::mpi {
namespace {

using State = Request::State;

enum class Mode : std::uint8_t { wait, test };

/// Null for MPI_REQUEST_NULL, and for a persistent request that has not been started.
Request* active_request(MPI_Request handle) {
  if (handle == MPI_REQUEST_NULL) return nullptr;
  Request& request = request_of(handle);
  return request.state() != State::inactive ? &request : nullptr;
}

/// A call that the observer sees as a wait for one request.
class WaitCall : public Call {
 public:
  WaitCall(Site site, const Request& request)
      : Call([&] {
          return lib::waiting_for(request.begun(), site.name,
                                  hosted::caller_at(site.return_address));
        }) {}

  /// False if a test finds that `done()` does not hold.
  template <class Condition>
  bool until(Mode mode, Condition done) {
    // Poll in any case, or requests that are complete as they begin could starve the others.
    process.backend->progress().poll();
    if (done()) return true;
    mode == Mode::wait ? wait_until(done) : relax();
    return mode == Mode::wait;
  }
};

void give_empty_status(MPI_Status* status) {
  if (status != MPI_STATUS_IGNORE) *status = make_status();
}

/// For a finished request. Returns its error.
int retire(Request& request, MPI_Request& handle, MPI_Status* status) {
  MPI_Status result;
  const int code = request.take_status(result);
  give_status(result, status);
  if (!request.is_persistent()) {
    handle = MPI_REQUEST_NULL;
    request.withdraw(MPI_ERR_REQUEST);
  }
  return code;
}

void complete_one(Site site, CallPart part, MPI_Request& handle, MPI_Status* status) {
  const Ref<Request> request = active_request(handle);
  if (!request) return give_empty_status(status);
  {
    WaitCall call(site, *request);
    call.mark_as(part);
    request->await(call);
  }
  if (const int code = retire(*request, handle, status)) request->fail_with(code);
}

/// Completes several requests. If some have failed, every status gets its MPI_ERROR.
class Batch {
 public:
  Batch(Site site, CallPart part, MPI_Status* statuses)
      : site_(site), part_(part), statuses_(statuses) {}

  void complete(MPI_Request& handle) {
    MPI_Status* const status = statuses_ != MPI_STATUSES_IGNORE ? statuses_ + count_ : nullptr;
    const Ref<Request> request = active_request(handle);
    int code = MPI_SUCCESS;
    if (request) {
      WaitCall call(site_, *request);
      call.mark_as(std::exchange(part_, CallPart::extra));
      request->await(call);
      code = retire(*request, handle, status);
    } else {
      give_empty_status(status);
    }
    if (code != MPI_SUCCESS && !failed_) {
      failed_ = request;
      for (MPI_Status* earlier = statuses_; earlier != status; ++earlier) {
        earlier->MPI_ERROR = MPI_SUCCESS;
      }
    }
    if (failed_ && status != nullptr) status->MPI_ERROR = code;
    ++count_;
  }

  void end() const {
    if (failed_) failed_->fail_with(MPI_ERR_IN_STATUS);
  }

 private:
  Site site_;
  CallPart part_;  ///< Of the next wait.
  MPI_Status* statuses_;
  std::size_t count_ = 0;
  Ref<Request> failed_;
};

/// It checks all the handles.
const Request* first_active(std::span<MPI_Request> handles) {
  Request* first = nullptr;
  for (MPI_Request handle : handles) {
    Request* const request = active_request(handle);
    if (first == nullptr) first = request;
  }
  return first;
}

/// The index of the oldest request that is complete, so that none is passed over for ever.
int oldest_complete(std::span<MPI_Request> handles) {
  int found = MPI_UNDEFINED;
  std::uint64_t oldest = UINT64_MAX;
  for (std::size_t index = 0; index < handles.size(); ++index) {
    Request* const request = active_request(handles[index]);
    if (request == nullptr || request->serial() > oldest || !request->complete()) continue;
    oldest = request->serial();
    found = static_cast<int>(index);
  }
  return found;
}

/// Where the last search of a long array stopped. A further search of the same array goes on from
/// there, which is as fair as taking the oldest, and need not read all of it.
constinit struct {
  const MPI_Request* array = nullptr;
  std::size_t next = 0;
} last_search;

constexpr std::size_t long_array = 64;

template <class Condition>
int next_in_turn(std::span<MPI_Request> handles, Condition wanted) {
  std::size_t index = last_search.next;
  for (std::size_t left = handles.size(); left > 0; --left, ++index) {
    if (index >= handles.size()) index = 0;
    Request* const request = active_request(handles[index]);
    if (request != nullptr && wanted(*request)) return static_cast<int>(index);
  }
  return MPI_UNDEFINED;
}

bool complete_any(Site site, Mode mode, std::span<MPI_Request> handles, int& index,
                  MPI_Status* status) {
  index = next_in_turn(handles, [](const Request&) { return true; });
  if (index == MPI_UNDEFINED) {
    give_empty_status(status);
    return true;
  }
  const Request& any = request_of(handles[static_cast<std::size_t>(index)]);
  const auto found = [&] {
    index = handles.data() == last_search.array
                ? next_in_turn(handles, [](Request& request) { return request.complete(); })
                : oldest_complete(handles);
    return index != MPI_UNDEFINED;
  };
  if (!WaitCall(site, any).until(mode, found)) return false;
  if (handles.size() >= long_array) {
    last_search = {handles.data(), static_cast<std::size_t>(index) + 1};
  }
  complete_one(site, CallPart::extra, handles[static_cast<std::size_t>(index)], status);
  return true;
}

void complete_some(Site site, Mode mode, std::span<MPI_Request> handles, int& count, int* indices,
                   MPI_Status* statuses) {
  const Request* const first = first_active(handles);
  count = first != nullptr ? 0 : MPI_UNDEFINED;
  if (first == nullptr) return;
  int* const found = &AT(indices);
  WaitCall(site, *first).until(mode, [&] {
    count = 0;
    for (std::size_t index = 0; index < handles.size(); ++index) {
      Request* const request = active_request(handles[index]);
      if (request != nullptr && request->complete()) found[count++] = static_cast<int>(index);
    }
    return count > 0;
  });
  Batch batch(site, CallPart::extra, statuses);
  for (int done = 0; done < count; ++done) {
    batch.complete(handles[static_cast<std::size_t>(found[done])]);
  }
  batch.end();
}

void complete_all(Site site, Mode mode, std::span<MPI_Request> handles, int& flag,
                  MPI_Status* statuses) {
  const Request* const first = first_active(handles);
  const auto all_complete = [&] {
    return std::all_of(handles.begin(), handles.end(), [](MPI_Request handle) {
      Request* const request = active_request(handle);
      return request == nullptr || request->complete();
    });
  };
  flag = mode == Mode::wait || first == nullptr || WaitCall(site, *first).until(mode, all_complete)
             ? 1
             : 0;
  if (flag == 0) return;
  Batch batch(site, mode == Mode::wait ? CallPart::main : CallPart::extra, statuses);
  for (MPI_Request& handle : handles) batch.complete(handle);
  batch.end();
}

/// It leaves the request to the program.
bool test(Site site, Request& request) {
  WaitCall call(site, request);
  if (!call.until(Mode::test, [&] { return request.complete(); })) return false;
  request.await(call);
  return true;
}

void start(Site site, MPI_Request handle) {
  Request& request = request_of(handle);
  if (!request.is_persistent() || request.state() != State::inactive) {
    fail_on(request.owner(), MPI_ERR_REQUEST,
            request.is_persistent() ? "the request is active already"
                                    : "the request is not persistent");
  }
  request.restart(site);
}

MPI_Count count_basic_elements(const MPI_Status& status, const Datatype& type) {
  const MPI_Count bytes = bytes_in(status);
  if (type.size == 0) return bytes == 0 ? 0 : MPI_UNDEFINED;
  const Signature rest = signature_of(type, static_cast<std::size_t>(bytes % type.size));
  if (!rest.whole) return MPI_UNDEFINED;
  return bytes / type.size * type.basic_count + rest.basic_count;
}

}  // namespace

DEFINE(Wait, (MPI_Request * request, MPI_Status* status),
       complete_one(site, CallPart::main, AT(request), status))

DEFINE(Test, (MPI_Request * request, int* flag, MPI_Status* status), {
  Request* const found = active_request(AT(request));
  AT(flag) = found == nullptr || test(site, *found) ? 1 : 0;
  if (*flag != 0) complete_one(site, CallPart::extra, *request, status);
})

DEFINE(Request_get_status, (MPI_Request request, int* flag, MPI_Status* status), {
  Request* const found = active_request(request);
  AT(flag) = found == nullptr || test(site, *found) ? 1 : 0;
  if (found == nullptr) give_empty_status(status);
  if (found != nullptr && *flag != 0) give_status(found->status(), status);
})

DEFINE(Waitany, (int count, MPI_Request requests[], int* index, MPI_Status* status),
       complete_any(site, Mode::wait, ARRAY(requests, count), AT(index), status))

DEFINE(Testany, (int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status), {
  AT(flag) = 1;
  if (!complete_any(site, Mode::test, ARRAY(requests, count), AT(index), status)) *flag = 0;
})

DEFINE(Waitsome,
       (int count, MPI_Request requests[], int* done, int indices[], MPI_Status* statuses),
       complete_some(site, Mode::wait, ARRAY(requests, count), AT(done), indices, statuses))

DEFINE(Testsome,
       (int count, MPI_Request requests[], int* done, int indices[], MPI_Status* statuses),
       complete_some(site, Mode::test, ARRAY(requests, count), AT(done), indices, statuses))

DEFINE(Waitall, (int count, MPI_Request requests[], MPI_Status* statuses), {
  int flag = 0;
  complete_all(site, Mode::wait, ARRAY(requests, count), flag, statuses);
})

DEFINE(Testall, (int count, MPI_Request requests[], int* flag, MPI_Status* statuses),
       complete_all(site, Mode::test, ARRAY(requests, count), AT(flag), statuses))

DEFINE(Start, (MPI_Request * request), start(site, AT(request)))

DEFINE(Startall, (int count, MPI_Request requests[]), {
  for (MPI_Request request : ARRAY(requests, count)) start(site, request);
})

DEFINE(Cancel, (MPI_Request * request), {
  Request& found = request_of(AT(request));
  if (found.state() == State::inactive) {
    fail_on(found.owner(), MPI_ERR_REQUEST, "the request has not been started");
  }
  const WaitCall call(site, found);
  if (found.state() == State::active) found.cancel();
})

DEFINE(Request_free, (MPI_Request * request), {
  const Ref<Request> found = &request_of(AT(request));
  if (found->state() == State::active) {
    WaitCall call(site, *found);
    found->abandon(call);
  }
  found->withdraw(MPI_ERR_REQUEST);
  *request = MPI_REQUEST_NULL;
})

DEFINE(Get_count, (const MPI_Status* status, MPI_Datatype type, int* count), {
  const MPI_Count bytes = bytes_in(AT(status));
  const MPI_Count size = datatype_of(type).size;
  AT(count) = bytes == 0 ? 0 : MPI_UNDEFINED;
  if (size > 0 && bytes % size == 0) *count = int_or_undefined(bytes / size);
})

DEFINE(Get_elements, (const MPI_Status* status, MPI_Datatype type, int* count),
       AT(count) = int_or_undefined(count_basic_elements(AT(status), datatype_of(type))))

DEFINE(Get_elements_x, (const MPI_Status* status, MPI_Datatype type, MPI_Count* count),
       AT(count) = count_basic_elements(AT(status), datatype_of(type)))

DEFINE(Test_cancelled, (const MPI_Status* status, int* flag),
       AT(flag) = AT(status).MPI_internal[cancelled_word])

}  // namespace tilecast::mpi
