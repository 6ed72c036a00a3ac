// Sends, receives and probes. A blocking call with a contiguous buffer goes straight to the
// runtime.
#include <algorithm>
#include <optional>

#include "lib/mpi/messages/attached_buffer.hpp"
#include "lib/mpi/messages/detached.hpp"
#include "lib/mpi/messages/endpoint.hpp"
#include "lib/mpi/messages/request.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/runtime/request_calls.hpp"

namespace tilecast::mpi {
namespace {

using mpb::CallKind;

/// A send in ready mode is a standard one.
enum class Mode : std::uint8_t { standard, synchronous, buffered, replacing, receive };

CallKind kind_of(Mode mode) { return mode == Mode::receive ? CallKind::receive : CallKind::send; }

class MessageRequest final : public Request {
 public:
  MessageRequest(Mode mode, const Endpoint& peer, const Data& data)
      : Request(&peer.communicator), mode_(mode), peer_(peer), data_(data), type_(data.type) {
    peer_.envelope.synchronous = mode == Mode::synchronous;
  }

  void start(const Call& call) {
    cancelled_ = false;
    if (peer_.is_null()) {
      // There is nothing to do.
    } else if (mode_ == Mode::receive) {
      transfer_.receive(call, Transfer::Owner::program, peer_.envelope, data_);
    } else if (mode_ == Mode::buffered) {
      send_in_buffered_mode(call, peer_.envelope, data_);
    } else {
      transfer_.send(call, Transfer::Owner::program, peer_.envelope, data_,
                     /*copies=*/mode_ == Mode::replacing);
    }
    begin(call);
  }

  void make_persistent(Site site) {
    persistent_ = true;
    describe_as(peer_.call(site, kind_of(mode_), data_));
  }
  [[nodiscard]] bool is_persistent() const override { return persistent_; }
  void restart(Site site) override {
    start(Call([&] { return peer_.call(site, kind_of(mode_), data_); }));
  }

  void cancel() override {
    lib::Pending* const pending = transfer_.pending();
    cancelled_ = cancelled_ || (pending != nullptr && lib::cancel_request(*pending));
  }

  void abandon(Call& call) override {
    transfer_.release_buffer();
    if (transfer_.pending() == nullptr) return finish_now(call);
    detach(*transfer_.pending(), new Freed(*this));
  }

 private:
  class Freed final : public Detached {
   public:
    explicit Freed(MessageRequest& request) : request_(&request) {}

    void finish(const Call& call) override {
      request_->finish_now(call);
      if (request_->status().MPI_ERROR == MPI_SUCCESS) return;
      call.report("mismatch", "a message is too long for a receive whose request has been freed");
    }

   private:
    Ref<MessageRequest> request_;
  };

  bool is_complete() override { return transfer_.complete(); }

  void finish(const Call& call) override {
    const lib::Arrival arrival = transfer_.finish(call);
    if (cancelled_) {
      MPI_Status result = make_status();
      result.MPI_internal[cancelled_word] = 1;
      set_status(result);
    } else if (mode_ == Mode::receive) {
      set_status(peer_.status(arrival, std::min(arrival.bytes, data_.bytes())));
      note_length(status().MPI_SOURCE, arrival, data_.bytes());
    }
  }

  Mode mode_;
  bool persistent_ = false;
  bool cancelled_ = false;
  Endpoint peer_;
  Data data_;
  Ref<Datatype> type_;
  Transfer transfer_;
};

Ref<MessageRequest> begin(const Call& call, Mode mode, const Endpoint& peer, const Data& data) {
  Ref<MessageRequest> request = new MessageRequest(mode, peer, data);
  request->start(call);
  return request;
}

void begin(Site site, Mode mode, const Endpoint& peer, const Data& data, MPI_Request& handle) {
  begin(Call([&] { return peer.call(site, kind_of(mode), data); }), mode, peer, data)
      ->hand_out(handle);
}

void prepare(Site site, Mode mode, const Endpoint& peer, const Data& data, MPI_Request& handle) {
  const Ref<MessageRequest> request = new MessageRequest(mode, peer, data);
  request->make_persistent(site);
  request->hand_out(handle);
}

[[gnu::noinline]] void begin_and_wait(Call& call, Mode mode, const Endpoint& peer, const Data& data,
                                      MPI_Status* status) {
  begin(call, mode, peer, data)->conclude(call, status);
}

bool goes_straight(const Endpoint& peer, const Data& data) {
  return process.plain && !peer.is_null() && data.is_contiguous();
}

[[gnu::always_inline]] inline void conclude(const Endpoint& from, const lib::Arrival& arrival,
                                            std::size_t room, MPI_Status* status) {
  if (status != MPI_STATUS_IGNORE) {
    give_status(from.status(arrival, std::min(arrival.bytes, room)), status);
  }
  if (arrival.bytes <= room) return;
  const int source = from.status(arrival, 0).MPI_SOURCE;
  fail_on(from.communicator.handle(), MPI_ERR_TRUNCATE,
          describe_truncation(source, arrival.tag, arrival.bytes, room).c_str());
}

[[gnu::always_inline]] inline void send(Site site, Mode mode, const Endpoint& to,
                                        const Data& data) {
  Call call([&] { return to.call(site, CallKind::send, data); });
  if (mode != Mode::standard || !goes_straight(to, data)) {
    return begin_and_wait(call, mode, to, data, MPI_STATUS_IGNORE);
  }
  if (send_at_once(call, to.envelope, data.span())) return;
  process.backend->messages().send(to.envelope, data.span());
}

[[gnu::always_inline]] inline void receive(Site site, const Endpoint& from, const Data& data,
                                           MPI_Status* status) {
  Call call([&] { return from.call(site, CallKind::receive, data); });
  if (!goes_straight(from, data)) return begin_and_wait(call, Mode::receive, from, data, status);
  conclude(from, process.backend->messages().receive(from.envelope, data.span()), data.bytes(),
           status);
}

void exchange(Site site, Mode mode, const Endpoint& to, const Data& sent, const Endpoint& from,
              const Data& received, MPI_Status* status) {
  Call call([&] {
    if (from.is_null()) return to.call(site, CallKind::send, sent);
    mpb::Call result = from.call(site, CallKind::receive, received);
    if (!to.is_null()) result.sends_to = to.envelope.core;
    return result;
  });
  if (mode == Mode::standard && goes_straight(to, sent) && goes_straight(from, received)) {
    lib::Messages& messages = process.backend->messages();
    const lib::Arrival arrival =
        send_at_once(call, to.envelope, sent.span())
            ? messages.receive(from.envelope, received.span())
            : messages.exchange(to.envelope, sent.span(), from.envelope, received.span());
    return conclude(from, arrival, received.bytes(), status);
  }
  const Ref<MessageRequest> send = begin(call, mode, to, sent);
  const Ref<MessageRequest> receive = begin(call, Mode::receive, from, received);
  send->await(call);
  receive->conclude(call, status);
}

/// What a matched probe has set aside.
struct Message : Object {
  static constexpr Kind own_kind = Kind::message;

  explicit Message(const Endpoint& its_source)
      : Object(own_kind), communicator(&its_source.communicator), source(its_source) {}

  Ref<Communicator> communicator;
  Endpoint source;
};

constinit std::uint64_t matched_probes = 0;

void set_aside(Endpoint from, const lib::Arrival& arrival, MPI_Message& handle) {
  handle = MPI_MESSAGE_NO_PROC;
  if (from.is_null()) return;
  from.envelope.core = arrival.core;
  from.envelope.tag = arrival.tag;
  const std::uint64_t context = context_of(Traffic::matched_probes, ++matched_probes);
  process.backend->messages().set_aside(from.envelope, context);
  from.envelope.context = context;
  (new Message(from))->publish(handle);
}

/// It ends the program's handle.
Ref<Message> take_message(MPI_Message& handle) {
  Ref<Message> message = find<Message>(handle);
  if (handle == MPI_MESSAGE_NO_PROC) {
    message = new Message(source_of(MPI_COMM_SELF, MPI_PROC_NULL, MPI_ANY_TAG));
  } else if (message) {
    message->withdraw(MPI_ERR_REQUEST);
  } else {
    fail_handle(MPI_ERR_REQUEST, "message", "MPI_MESSAGE_NULL", handle == MPI_MESSAGE_NULL);
  }
  handle = MPI_MESSAGE_NULL;
  return message;
}

/// With a `message`, it is a matched probe.
bool probe(Site site, const Endpoint& from, bool waits, MPI_Message* message, MPI_Status* status) {
  Call call([&] { return from.call(site, CallKind::receive, data_of({})); });
  lib::Messages& messages = process.backend->messages();
  std::optional<lib::Arrival> found =
      from.is_null() ? lib::from_nobody : messages.probe(from.envelope);
  while (!found && waits) {
    if (entry::threads.multiple) call.pause();
    found = entry::threads.multiple ? messages.probe(from.envelope)
                                    : messages.await_message(from.envelope);
  }
  if (!found) {
    if (message != nullptr) *message = MPI_MESSAGE_NULL;
    call.relax();
    return false;
  }
  give_status(from.status(*found, data_bytes(*found)), status);
  if (message != nullptr) set_aside(from, *found, *message);
  return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
#define DEFINE_SENDS(BLOCKING, IMMEDIATE, MODE)                                                    \
  DEFINE(BLOCKING,                                                                                 \
         (const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm),       \
         send(site, MODE, destination_of(comm, to, tag), data_of(buffer, count, type)))            \
  DEFINE(                                                                                          \
      IMMEDIATE,                                                                                   \
      (const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,           \
       MPI_Request* request),                                                                      \
      begin(site, MODE, destination_of(comm, to, tag), data_of(buffer, count, type), AT(request))) \
  DEFINE(BLOCKING##_init,                                                                          \
         (const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,        \
          MPI_Request* request),                                                                   \
         prepare(site, MODE, destination_of(comm, to, tag), data_of(buffer, count, type),          \
                 AT(request)))
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_SENDS(Send, Isend, Mode::standard)
DEFINE_SENDS(Rsend, Irsend, Mode::standard)
DEFINE_SENDS(Ssend, Issend, Mode::synchronous)
DEFINE_SENDS(Bsend, Ibsend, Mode::buffered)

DEFINE(Recv,
       (void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
        MPI_Status* status),
       receive(site, source_of(comm, from, tag), data_of(buffer, count, type), status))

DEFINE(Irecv,
       (void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
        MPI_Request* request),
       begin(site, Mode::receive, source_of(comm, from, tag), data_of(buffer, count, type),
             AT(request)))

DEFINE(Recv_init,
       (void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
        MPI_Request* request),
       prepare(site, Mode::receive, source_of(comm, from, tag), data_of(buffer, count, type),
               AT(request)))

DEFINE(Sendrecv,
       (const void* input, int in_count, MPI_Datatype in_type, int to, int to_tag, void* output,
        int out_count, MPI_Datatype out_type, int from, int from_tag, MPI_Comm comm,
        MPI_Status* status),
       exchange(site, Mode::standard, destination_of(comm, to, to_tag),
                data_of(input, in_count, in_type), source_of(comm, from, from_tag),
                data_of(output, out_count, out_type), status))

DEFINE(Sendrecv_replace,
       (void* buffer, int count, MPI_Datatype type, int to, int to_tag, int from, int from_tag,
        MPI_Comm comm, MPI_Status* status),
       {
         const Data data = data_of(buffer, count, type);
         exchange(site, Mode::replacing, destination_of(comm, to, to_tag), data,
                  source_of(comm, from, from_tag), data, status);
       })

DEFINE(Probe, (int from, int tag, MPI_Comm comm, MPI_Status* status),
       probe(site, source_of(comm, from, tag), /*waits=*/true, nullptr, status))

DEFINE(Iprobe, (int from, int tag, MPI_Comm comm, int* flag, MPI_Status* status),
       AT(flag) = probe(site, source_of(comm, from, tag), /*waits=*/false, nullptr, status) ? 1 : 0)

DEFINE(Mprobe, (int from, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status),
       probe(site, source_of(comm, from, tag), /*waits=*/true, &AT(message), status))

DEFINE(Improbe,
       (int from, int tag, MPI_Comm comm, int* flag, MPI_Message* message, MPI_Status* status), {
         int& found = AT(flag);
         found = probe(site, source_of(comm, from, tag), false, &AT(message), status) ? 1 : 0;
       })

DEFINE(Mrecv,
       (void* buffer, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status), {
         const Data data = data_of(buffer, count, type);
         receive(site, take_message(AT(message))->source, data, status);
       })

DEFINE(Imrecv,
       (void* buffer, int count, MPI_Datatype type, MPI_Message* message, MPI_Request* request), {
         const Data data = data_of(buffer, count, type);
         MPI_Request& result = AT(request);
         begin(site, Mode::receive, take_message(AT(message))->source, data, result);
       })

}  // namespace tilecast::mpi
