// RCCE's collectives, which are those of the communicator's team.
#include "collectives/schedule/task.hpp"
#include "iRCCE.h"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

using detail::Collective;
using detail::Op;

[[gnu::always_inline]] inline int perform(const RCCE_COMM& comm, const Collective& call) {
  const auto [file, line] = caller();
  detail::perform(*static_cast<lib::TeamState*>(comm.team), call, {}, {file, line});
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
  return perform(*comm, {.kind = Op::barrier});
}

int RCCE_bcast(char* data, size_t size, int root, RCCE_COMM comm) {
  if (const int error = check(comm, root)) return return_error(Topic::comm, error);
  if (const int error = check_buffer(data, size, RCCE_ERROR_SOURCE)) {
    return return_error(Topic::comm, error);
  }
  if (size == 0) return RCCE_SUCCESS;
  return perform(comm, {.kind = Op::broadcast,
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
  return count == 0 ? RCCE_SUCCESS : perform(comm, call);
}

int RCCE_allreduce(char* in, char* out, int count, int type, int op, RCCE_COMM comm) {
  Collective call{.kind = Op::allreduce};
  if (const int error = prepare(in, out, count, type, op, comm, call)) {
    return return_error(Topic::comm, error);
  }
  return count == 0 ? RCCE_SUCCESS : perform(comm, call);
}

int iRCCE_barrier(RCCE_COMM* comm) {
  return RCCE_barrier(comm != nullptr ? comm : &RCCE_COMM_WORLD);
}

int iRCCE_bcast(char* data, size_t size, int root, RCCE_COMM comm) {
  return RCCE_bcast(data, size, root, comm);
}
