// RCCE's collectives. A communicator with a team gets the library's tuned algorithms. One without,
// for which too little MPB was free, gets binomial trees of messages.
#include <algorithm>
#include <cstdint>

#include "collectives/patterns/partition.hpp"
#include "collectives/schedule/task.hpp"
#include "iRCCE.h"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/session.hpp"
#include "rma/group/group.hpp"

namespace tilecast::rcce {
namespace {

using collectives::Partition;
using detail::Collective;
using detail::Op;

/// Cores make their blocking collectives in the same order, so all groups can share a context.
class MessageTree {
 public:
  MessageTree(const RCCE_COMM& comm, int root)
      : rank_(comm.my_rank),
        group_(rma::make_group(backend().chip(), comm.size,
                               {comm.member, static_cast<std::size_t>(comm.size)})),
        tree_(group_, root, Partition::Cut::halves) {}

  void broadcast(std::span<std::byte> data) const {
    for (int round = 0; round < tree_.rounds(); ++round) {
      const Partition::Edges edges = tree_.core_round(rank_, round).edges;
      for (const Partition::Edge& edge : edges) {
        if (edge.child == rank_) {
          backend().messages().receive(at(edge.parent), data);
        } else {
          backend().messages().send(at(edge.child), data);
        }
      }
    }
  }

  /// Writes `out` at the root only.
  void reduce(std::span<const std::byte> in, std::byte* out, const detail::Operator& op) const {
    auto* const total = static_cast<std::byte*>(lib::reserve_private(backend(), 2 * chunk_bytes));
    std::size_t done = 0;
    do {
      const std::size_t bytes = std::min(chunk_bytes, in.size() - done);
      std::copy_n(in.data() + done, bytes, total);
      reduce_chunk({total, bytes}, total + chunk_bytes, op);
      if (rank_ == tree_.root()) std::copy_n(total, bytes, out + done);
      done += bytes;
    } while (done < in.size());
    backend().arena().release(total);
  }

 private:
  static constexpr std::uint64_t context = 0x5243'4345'0000'0002;
  static constexpr std::size_t chunk_bytes = 32 << 10;

  [[nodiscard]] lib::Envelope at(int rank) const {
    return {.context = context, .core = group_.core(rank)};
  }

  void reduce_chunk(std::span<std::byte> total, std::byte* scratch,
                    const detail::Operator& op) const {
    for (int round = tree_.rounds() - 1; round >= 0; --round) {
      const Partition::Edges edges = tree_.core_round(rank_, round).edges;
      for (const Partition::Edge& edge : edges) {
        if (edge.child == rank_) return backend().messages().send(at(edge.parent), total);
        backend().messages().receive(at(edge.child), {scratch, total.size()});
        if (total.empty()) continue;
        op.kernel(total.data(), total.data(), scratch, total.size() / op.element_bytes, nullptr);
      }
    }
  }

  int rank_;
  rma::Group group_;
  Partition tree_;
};

int perform(const char* name, const RCCE_COMM& comm, const Collective& call) {
  if (comm.team != nullptr) {
    detail::perform(*static_cast<lib::TeamState*>(comm.team), call, {}, {nullptr, 0});
    return RCCE_SUCCESS;
  }
  const auto observed = observe(mpb::CallKind::wait, name);
  const MessageTree tree(comm, call.root);
  const std::span<std::byte> out = bytes_at(call.out.first, call.out.count * call.type.bytes);
  if (call.kind != Op::broadcast) {
    tree.reduce(bytes_at(call.in.first, call.in.count * call.type.bytes), out.data(), call.op);
  }
  if (call.kind != Op::reduce) tree.broadcast(out);
  return RCCE_SUCCESS;
}

int check(const RCCE_COMM& comm, int root) {
  if (comm.initialized != RCCE_COMM_INITIALIZED) return RCCE_ERROR_COMM_INITIALIZED;
  return root >= 0 && root < comm.size ? RCCE_SUCCESS : RCCE_ERROR_ID;
}

template <class T>
int describe(int op, Collective& call) {
  call.type = detail::type_of<T>();
  if (op == RCCE_SUM) call.op = detail::describe<T>(sum);
  if (op == RCCE_MIN) call.op = detail::describe<T>(min);
  if (op == RCCE_MAX) call.op = detail::describe<T>(max);
  if (op == RCCE_PROD) call.op = detail::describe<T>(prod);
  return call.op.kernel != nullptr ? RCCE_SUCCESS : RCCE_ERROR_ILLEGAL_OP;
}

int describe(int type, int op, Collective& call) {
  if (type == RCCE_INT) return describe<int>(op, call);
  if (type == RCCE_LONG) return describe<long>(op, call);
  if (type == RCCE_FLOAT) return describe<float>(op, call);
  return type == RCCE_DOUBLE ? describe<double>(op, call) : RCCE_ERROR_ILLEGAL_TYPE;
}

/// Checks the arguments, and completes `call`.
int prepare(char* in, char* out, int count, int type, int op, const RCCE_COMM& comm,
            Collective& call) {
  if (const int error = check(comm, call.root)) return error;
  if (const int error = describe(type, op, call)) return error;
  if (count < 0) return RCCE_ERROR_MESSAGE_LENGTH;
  if (count == 0) return RCCE_SUCCESS;
  if (in == nullptr) return RCCE_ERROR_SOURCE;
  call.in = {in, static_cast<std::size_t>(count)};
  if (call.kind == Op::reduce && comm.my_rank != call.root) return RCCE_SUCCESS;
  if (out == nullptr) return RCCE_ERROR_TARGET;
  call.out = {out, call.in.count};
  const std::size_t bytes = call.in.count * call.type.bytes;
  const bool overlap =
      collectives::overlap(bytes_at(in, bytes).data(), bytes, bytes_at(out, bytes).data(), bytes);
  return overlap && in != out ? RCCE_ERROR_DATA_OVERLAP : RCCE_SUCCESS;
}

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_barrier(RCCE_COMM* comm) {
  if (comm == nullptr) return return_error(Topic::synch, RCCE_ERROR_COMM_UNDEFINED);
  if (const int error = check(*comm, 0)) return return_error(Topic::synch, error);
  return perform("RCCE_barrier", *comm, {.kind = Op::barrier});
}

int RCCE_bcast(char* data, size_t size, int root, RCCE_COMM comm) {
  if (const int error = check(comm, root)) return return_error(Topic::comm, error);
  if (const int error = check_buffer(data, size, RCCE_ERROR_SOURCE)) {
    return return_error(Topic::comm, error);
  }
  if (size == 0) return RCCE_SUCCESS;
  return perform("RCCE_bcast", comm,
                 {.kind = Op::broadcast,
                  .in = {data, size},
                  .out = {data, size},
                  .type = detail::type_of<char>(),
                  .root = root});
}

int RCCE_reduce(char* in, char* out, int count, int type, int op, int root, RCCE_COMM comm) {
  Collective call{.kind = Op::reduce, .root = root};
  if (const int error = prepare(in, out, count, type, op, comm, call)) {
    return return_error(Topic::comm, error);
  }
  return count == 0 ? RCCE_SUCCESS : perform("RCCE_reduce", comm, call);
}

int RCCE_allreduce(char* in, char* out, int count, int type, int op, RCCE_COMM comm) {
  Collective call{.kind = Op::allreduce};
  if (const int error = prepare(in, out, count, type, op, comm, call)) {
    return return_error(Topic::comm, error);
  }
  return count == 0 ? RCCE_SUCCESS : perform("RCCE_allreduce", comm, call);
}

int iRCCE_barrier(RCCE_COMM* comm) {
  return RCCE_barrier(comm != nullptr ? comm : &RCCE_COMM_WORLD);
}

int iRCCE_bcast(char* data, size_t size, int root, RCCE_COMM comm) {
  return RCCE_bcast(data, size, root, comm);
}
