// The contestant for Open MPI, MPICH and SimGrid, against each of which run.sh compiles it, and for
// tilecast's own mpi.h.
#include <mpi.h>

#include <cstdio>
#include <stdexcept>

#include "bench/peers/contestant.hpp"

namespace tilecast::bench {
namespace {

constexpr const char* not_compared = "that operation is not compared";

class MpiLibrary {
 public:
  MpiLibrary() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  void call(const Workload& workload, int root) const {
    void* const data = workload.all().data();
    void* const input = workload.input_for(workload.all()).data();
    const void* const source = workload.in_place() ? MPI_IN_PLACE : input;
    const auto bytes = static_cast<int>(workload.cell().bytes);
    const int doubles = bytes / static_cast<int>(sizeof(double));
    if (workload.cell().op.pair == PairOp::pingpong) {
      if (rank_ == root) MPI_Send(data, bytes, MPI_BYTE, 1 - root, 0, MPI_COMM_WORLD);
      if (rank_ == 1 - root) {
        MPI_Recv(data, bytes, MPI_BYTE, root, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
      return;
    }
    if (!is_collective(workload.cell().op)) throw std::invalid_argument(not_compared);
    switch (workload.cell().op.collective) {
      case Op::barrier:
        MPI_Barrier(MPI_COMM_WORLD);
        break;
      case Op::broadcast:
        MPI_Bcast(data, bytes, MPI_BYTE, root, MPI_COMM_WORLD);
        break;
      case Op::reduce:
        MPI_Reduce(rank_ == root ? source : input, rank_ == root ? data : nullptr, doubles,
                   MPI_DOUBLE, MPI_SUM, root, MPI_COMM_WORLD);
        break;
      case Op::allreduce:
        MPI_Allreduce(source, data, doubles, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        break;
      case Op::allgather:
        MPI_Allgather(
            workload.in_place() ? source : workload.input_for(workload.block(rank_)).data(), bytes,
            MPI_BYTE, data, bytes, MPI_BYTE, MPI_COMM_WORLD);
        break;
      case Op::alltoall:
        MPI_Alltoall(source, bytes, MPI_BYTE, data, bytes, MPI_BYTE, MPI_COMM_WORLD);
        break;
      default:
        throw std::invalid_argument(not_compared);
    }
  }

  static void maximize(std::span<double> values) {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace
}  // namespace tilecast::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    tilecast::bench::MpiLibrary library;
    tilecast::bench::compete(library, {argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return 0;
}
