// Puts, gets and accumulates. On a direct part an accumulate is a get and a put under the lock of
// the core that has the memory, so all of them are indivisible, whatever their type and length.
#include <array>

#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/windows/server.hpp"

namespace tilecast::mpi {
namespace {

using Noted = mpb::Event::Kind;

/// Beyond this, a call waits for the earlier accesses to its target.
constexpr std::size_t most_outstanding = 1024;

/// The target's runs in a direct part.
class TargetRuns {
 public:
  TargetRuns(mpb::Address memory, const Access& access)
      : memory_(memory), whole_{reach_of(access.target).first, access.bytes} {
    if (!access.target.is_contiguous()) runs_ = runs_of(access.target, access.bytes);
  }

  // These only start their moves.
  void put(const std::byte* from) const {
    for (const Run& run : runs()) {
      process.backend->access().start(
          {.from_private = from, .to_address = at(run), .bytes = run.bytes});
      from += run.bytes;
    }
  }
  void get(std::byte* to) const {
    for (const Run& run : runs()) {
      process.backend->access().start(
          {.from_address = at(run), .to_private = to, .bytes = run.bytes});
      to += run.bytes;
    }
  }

  [[nodiscard]] mpb::Event event(Noted kind) const {
    return {.kind = kind, .lines = at(runs().front()), .bytes = runs().front().bytes};
  }

 private:
  [[nodiscard]] std::span<const Run> runs() const {
    return runs_.empty() ? std::span(&whole_, 1) : std::span(runs_);
  }
  [[nodiscard]] mpb::Address at(const Run& run) const {
    return memory_ + static_cast<std::size_t>(run.first);
  }

  mpb::Address memory_;
  Run whole_;
  std::vector<Run> runs_;
};

/// In coherent memory an accumulate needs no copy of its target.
void update_in_place(mpb::Address memory, const Access& access, const std::byte* operand) {
  lib::Access& runtime = process.backend->access();
  const std::span target(runtime.pointer_to(memory) + reach_of(access.target).first, access.bytes);
  runtime.lock(memory.core);
  if (access.update.fetches) unpack(target, access.result);
  access.update.apply(operand, target);
  runtime.unlock(memory.core);
}

/// Without `delivers`, it only shows the access to the checker, and the program gets no result.
void access_directly(mpb::Address memory, const Target& target, const Access& access,
                     bool delivers) {
  lib::Access& runtime = process.backend->access();
  const Update& update = access.update;
  const TargetRuns runs(memory, access);
  const bool has_operand = update.operand_bytes(access.bytes) > 0;
  const Bytes staging =
      has_operand && !access.operand.is_contiguous() ? packed(access.operand) : Bytes();
  const std::byte* operand = staging.data();
  if (has_operand && !staging) operand = access.operand.span().data();

  if (update.kind == Update::Kind::put) {
    declare(Noted::relaxed_put, memory.core, target, {operand, access.bytes});
    runs.put(operand);
    if (staging) runtime.quiet();
    return;
  }
  declare(Noted::relaxed_get, memory.core, target);
  if (update.kind == Update::Kind::get && delivers && access.result.is_contiguous()) {
    return runs.get(access.result.span().data());
  }

  if (update.is_atomic() && access.target.is_contiguous() &&
      process.backend->chip().capabilities.coherent) {
    return update_in_place(memory, access, operand);
  }

  std::array<std::byte, 64> small;
  const Bytes large = access.bytes > small.size() ? Bytes(access.bytes) : Bytes();
  const std::span<std::byte> bytes(large ? large.data() : small.data(), access.bytes);
  if (update.is_atomic()) {
    note(runs.event(Noted::atomic_begins));
    runtime.lock(memory.core);
  }
  runs.get(bytes.data());
  runtime.quiet();
  if (update.fetches && delivers) unpack(bytes, access.result);
  if (!update.is_atomic()) return;
  if (update.apply(operand, bytes)) runs.put(bytes.data());
  runtime.unlock(memory.core);  // It completes the puts first.
  note({.kind = Noted::atomic_ends});
}

/// The target's arguments.
struct Remote {
  int rank;
  MPI_Aint displacement;
  int count;
  MPI_Datatype type;
};

Data target_of(const Window& window, const Part& part, const Remote& remote) {
  const bool dynamic = window.flavour == MPI_WIN_FLAVOR_DYNAMIC;
  if (remote.displacement < 0 && !dynamic) {
    fail(MPI_ERR_DISP, "the displacement %td is negative", remote.displacement);
  }
  const Data data = checked_data(product(remote.displacement, part.unit), remote.count, remote.type,
                                 /*is_address=*/false);
  const Run reach = reach_of(data);
  if (!dynamic && reach.bytes > 0 &&
      (reach.first < 0 || std::cmp_less(part.bytes - reach.first, reach.bytes))) {
    fail(MPI_ERR_RMA_RANGE, "%zu bytes from byte %td do not lie in rank %d's window of %td",
         reach.bytes, reach.first, remote.rank, part.bytes);
  }
  return data;
}

/// As if `from` were sent, and `to` received it.
void require_fit(const Call& call, const Data& from, const Data& to, bool exactly) {
  if (from.bytes() > to.bytes() || (exactly && from.bytes() < to.bytes())) {
    fail(from.bytes() > to.bytes() ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
         "the data is %s, but its destination is %s", describe(from).c_str(), describe(to).c_str());
  }
  if (!process.checked ||
      signature_of(*from.type, from.bytes()).matches(signature_of(*to.type, from.bytes()))) {
    return;
  }
  call.report("mismatch", "the data is ", describe(from), ", but its destination is ",
              describe(to));
}

void take_operator(Access& access, MPI_Op op) {
  Datatype* const element = access.target.type->element;
  Operation& operation = operation_of(op);
  if (!operation.is_predefined()) fail(MPI_ERR_OP, "an accumulate needs a predefined operator");
  if (op == MPI_NO_OP && !access.update.fetches) fail(MPI_ERR_OP, "MPI_NO_OP is only for fetching");
  access.update.op = static_cast<std::uint16_t>(number_of(op));
  if (op == MPI_REPLACE || op == MPI_NO_OP || access.target.bytes() == 0) return;
  static_cast<void>(Reduction(operation, *access.target.type));
  access.update.element = static_cast<std::uint16_t>(number_of(element->handle()));
}

/// Checks the buffers against the target, and says how many of its bytes the call accesses.
std::size_t measure(const Call& call, const Access& access) {
  const Update& update = access.update;
  if (update.fetches) require_fit(call, access.target, access.result, /*exactly=*/false);
  if (update.kind == Update::Kind::compare_and_swap || update.operand_bytes(1) == 0) {
    return access.target.bytes();
  }
  require_fit(call, access.operand, access.target, /*exactly=*/update.fetches);
  return access.operand.bytes();
}

/// `op` is for an accumulate. With a `request`, that completes the access locally.
void perform(Site site, MPI_Win handle, Access access, const Remote& remote, MPI_Op op,
             MPI_Request* request) {
  Window& window = window_of(handle);
  const bool is_null = remote.rank == MPI_PROC_NULL;
  const std::size_t rank = is_null ? 0 : window.index_of(remote.rank);
  const Part& part = window.parts[rank];
  Target& target = window.targets[rank];
  Call call(site, window.team(), mpb::CallKind::access,
            is_null ? -1 : window.team().group.core(remote.rank));
  if (!is_null) {
    access.target = target_of(window, part, remote);
    if (access.update.kind == Update::Kind::accumulate) take_operator(access, op);
    access.bytes = measure(call, access);
    require_access(call, window, rank);
  }
  if (part.memory && request == nullptr && !process.checked) {
    if (access.bytes > 0) access_directly(part.memory, target, access, /*delivers=*/true);
    return;
  }

  const Ref<TransferSet> transfers = new TransferSet(&window, window.team());
  if (access.bytes > 0) {
    if (access.update.fetches) transfers->held().hold_to_write(access.result);
    if (access.update.kind != Update::Kind::compare_and_swap &&
        access.update.operand_bytes(1) > 0) {
      transfers->held().hold_to_read(access.operand);
    }
    if (part.memory || part.shadow) {
      access_directly(part.memory ? part.memory : part.shadow, target, access, !part.shadow);
      process.backend->access().quiet();
    }
    if (!part.memory) request_access(call, window, rank, access, *transfers);
  }
  transfers->begin(call);
  if (request != nullptr) transfers->hand_out(*request);
  if (is_null || (!process.checked && transfers->complete())) return transfers->await(call);
  target.outstanding.push_back(transfers);
  if (target.outstanding.size() >= most_outstanding) complete_locally(call, target);
}

void put(Site site, MPI_Win handle, const Data& data, const Remote& remote, MPI_Request* request) {
  perform(site, handle, {{Update::Kind::put}, data}, remote, MPI_OP_NULL, request);
}

void get(Site site, MPI_Win handle, const Data& data, const Remote& remote, MPI_Request* request) {
  perform(site, handle, {{Update::Kind::get, true}, {}, data}, remote, MPI_OP_NULL, request);
}

/// With MPI_NO_OP, the operand's arguments mean nothing.
Data operand_of(const void* buffer, int count, MPI_Datatype type, MPI_Op op) {
  return op == MPI_NO_OP ? data_of({}) : data_of(buffer, count, type);
}

void require_predefined(MPI_Datatype type) {
  if (!datatype_of(type).is_predefined()) fail(MPI_ERR_TYPE, "the datatype is not predefined");
}

}  // namespace

DEFINE_WITH_REQUEST(Put, Rput,
                    (const void* input, int count, MPI_Datatype type, int rank,
                     MPI_Aint displacement, int target_count, MPI_Datatype target_type,
                     MPI_Win win),
                    put(site, win, data_of(input, count, type),
                        {rank, displacement, target_count, target_type}, request))

DEFINE_WITH_REQUEST(Get, Rget,
                    (void* output, int count, MPI_Datatype type, int rank, MPI_Aint displacement,
                     int target_count, MPI_Datatype target_type, MPI_Win win),
                    get(site, win, data_of(output, count, type),
                        {rank, displacement, target_count, target_type}, request))

DEFINE_WITH_REQUEST(Accumulate, Raccumulate,
                    (const void* input, int count, MPI_Datatype type, int rank,
                     MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Op op,
                     MPI_Win win),
                    perform(site, win, {{Update::Kind::accumulate}, data_of(input, count, type)},
                            {rank, displacement, target_count, target_type}, op, request))

DEFINE_WITH_REQUEST(Get_accumulate, Rget_accumulate,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, int rank, MPI_Aint displacement,
                     int target_count, MPI_Datatype target_type, MPI_Op op, MPI_Win win),
                    perform(site, win,
                            {{Update::Kind::accumulate, true},
                             operand_of(input, in_count, in_type, op),
                             data_of(output, out_count, out_type)},
                            {rank, displacement, target_count, target_type}, op, request))

DEFINE(Fetch_and_op,
       (const void* input, void* output, MPI_Datatype type, int rank, MPI_Aint displacement,
        MPI_Op op, MPI_Win win),
       {
         const int count = rank == MPI_PROC_NULL ? 0 : 1;
         require_predefined(type);
         perform(site, win,
                 {{Update::Kind::accumulate, true},
                  operand_of(input, count, type, op),
                  data_of(output, count, type)},
                 {rank, displacement, 1, type}, op, nullptr);
       })

DEFINE(Compare_and_swap,
       (const void* input, const void* expected, void* output, MPI_Datatype type, int rank,
        MPI_Aint displacement, MPI_Win win),
       {
         const int count = rank == MPI_PROC_NULL ? 0 : 1;
         const Data value = data_of(input, count, type);
         require_predefined(type);
         if (value.type->floating || value.type->basic != value.type) {
           fail(MPI_ERR_TYPE, "%s is no integer, logical or byte", value.type->name.c_str());
         }
         std::array<std::byte, 64> both{};
         pack(value, both.data());
         pack(data_of(expected, count, type), both.data() + value.bytes());
         perform(site, win,
                 {{Update::Kind::compare_and_swap, true},
                  data_of(std::span(both).first(2 * value.bytes())),
                  data_of(output, count, type)},
                 {rank, displacement, 1, type}, MPI_OP_NULL, nullptr);
       })

}  // namespace tilecast::mpi
