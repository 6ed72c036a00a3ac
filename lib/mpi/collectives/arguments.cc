// States each collective's arguments as a `Collective`.
#include <algorithm>
#include <functional>

#include "lib/mpi/collectives/blocks.hpp"
#include "lib/mpi/collectives/collective.hpp"
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

/// A buffer's arguments, which are read only on the ranks where they count.
struct Buffer {
  const void* first;
  int count;
  MPI_Datatype type;

  [[nodiscard]] bool in_place() const { return first == MPI_IN_PLACE; }
  [[nodiscard]] Data data() const { return data_of(first, count, type); }
};

std::span<const Data> one(const Data& data) { return {&data, 1}; }
std::span<const Data> one_if(bool wanted, const Data& data) { return {&data, wanted ? 1U : 0U}; }

Communicator& with_root(MPI_Comm handle, int root) {
  Communicator& members = communicator_of(handle);
  static_cast<void>(members.core_of(root, "root", MPI_ERR_ROOT));
  return members;
}

void require_apart(const Data& in, const Data& out) {
  if (in.origin != out.origin || in.type != out.type || in.bytes() == 0 || out.bytes() == 0) return;
  fail(MPI_ERR_BUFFER, "the input is the same memory as the output, which needs MPI_IN_PLACE");
}

[[gnu::noinline]] void compare_blocks(Site site, const Data& in, const Data& out) {
  if (in.bytes() != out.bytes()) {
    fail(in.bytes() > out.bytes() ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
         "this rank sends a block of %s to itself, but expects %s", describe(in).c_str(),
         describe(out).c_str());
  }
  if (signature_of(*in.type, in.bytes()).matches(signature_of(*out.type, out.bytes()))) return;
  Call(site).report("mismatch", "a core sends a block of ", describe(in),
                    " to itself, but expects ", describe(out));
}

/// For the block that a rank sends to itself.
void require_match(Site site, const Data& in, const Data& out) {
  if (in.bytes() != out.bytes() || process.checked) compare_blocks(site, in, out);
  require_apart(in, out);
}

Data block_at(const Data& first, int rank) {
  return displaced(first, rank * first.count * first.type->extent);
}

/// A gather, a scatter or an allgather, on a rank that has all the blocks. `own` is its place
/// there.
void run_with_all(Site site, Collective collective, std::span<const Data> all, const Data& own,
                  const Buffer& single, MPI_Request* request) {
  const bool scatters = collective.op == Op::scatter || collective.op == Op::scatterv;
  collective.in_place = single.in_place();
  collective.block = own;
  (scatters ? collective.in : collective.out) = all;
  if (collective.in_place) return run(site, collective, request);
  const Data data = single.data();
  require_match(site, scatters ? own : data, scatters ? data : own);
  (scatters ? collective.out : collective.in) = one(data);
  run(site, collective, request);
}

/// False if this rank is the root, or there is none.
bool run_on_leaf(Site site, Collective collective, const Buffer& single, MPI_Request* request) {
  if (!collectives::is_rooted(collective.op) || collective.communicator.rank == collective.root) {
    return false;
  }
  const bool scatters = collective.op == Op::scatter || collective.op == Op::scatterv;
  const Data data = collective.block = single.data();
  (scatters ? collective.out : collective.in) = one(data);
  run(site, collective, request);
  return true;
}

void move_blocks(Site site, Op op, Communicator& members, int root, const Buffer& single,
                 const Buffer& each, MPI_Request* request) {
  if (run_on_leaf(site, {op, members, root}, single, request)) return;
  const Data first = each.data();
  run_with_all(site, {op, members, root}, one(first.times(members.size)),
               block_at(first, members.rank), single, request);
}

struct Counted {
  const void* first;
  const int* counts;
  const int* displacements;
  MPI_Datatype type;

  [[nodiscard]] Blocks blocks(int size) const {
    return blocks_of(first, counts, displacements, type, size);
  }
};

void move_blocks(Site site, Op op, Communicator& members, int root, const Buffer& single,
                 const Counted& each, MPI_Request* request) {
  if (run_on_leaf(site, {op, members, root}, single, request)) return;
  const Blocks all = each.blocks(members.size);
  run_with_all(site, {op, members, root}, all, all[static_cast<std::size_t>(members.rank)], single,
               request);
}

void alltoall(Site site, Communicator& members, const Buffer& in, const Buffer& out,
              MPI_Request* request) {
  const Data received = out.data();
  const Data sent = in.in_place() ? received : in.data();
  if (!in.in_place()) require_match(site, sent, received);
  run(site,
      {Op::alltoall, members, 0, one_if(!in.in_place(), sent.times(members.size)),
       one(received.times(members.size)), in.in_place(), received},
      request);
}

/// In place, `in` is empty.
void alltoallv(Site site, Communicator& members, const Blocks& in, const Blocks& out,
               MPI_Request* request) {
  const auto rank = static_cast<std::size_t>(members.rank);
  if (!in.empty()) require_match(site, in[rank], out[rank]);
  run(site, {Op::alltoallv, members, 0, in, out, in.empty()}, request);
}

[[gnu::always_inline]] inline void reduce(Site site, Op op, Communicator& members, int root,
                                          const void* input, const Buffer& output, MPI_Op handle,
                                          MPI_Request* request) {
  const bool has_output =
      op == Op::reduce ? members.rank == root : op != Op::exclusive_scan || members.rank > 0;
  const bool in_place = input == MPI_IN_PLACE && (has_output || op == Op::exclusive_scan);
  const Data in = data_of(in_place ? output.first : input, output.count, output.type);
  const Data out = has_output ? output.data() : in;
  if (!in_place && (has_output || op == Op::exclusive_scan)) {
    require_apart(in, {reinterpret_cast<MPI_Aint>(output.first), in.count, in.type});
  }
  const Reduction reduction(operation_of(handle), *in.type);
  // The first rank of an exclusive scan lends the runtime its input, which that only reads.
  run(site,
      {op, members, root, one_if(!in_place || !has_output, in), one_if(has_output, out),
       in_place || (op == Op::exclusive_scan && !has_output), in, &reduction},
      request);
}

/// The runtime's blocks are equal. Others are widened to the longest, and then overlap; where that
/// would more than double the data, all ranks compute the whole result instead.
void reduce_scatter(Site site, Communicator& members, const void* input, const Buffer& output,
                    std::span<const int> counts, MPI_Op handle, MPI_Request* request) {
  const Data out = output.data();
  MPI_Count total = counts.empty() ? out.count * members.size : 0;
  MPI_Count before = 0;
  for (std::size_t rank = 0; rank < counts.size(); ++rank) {
    if (counts[rank] < 0) fail(MPI_ERR_COUNT, "the count %d is negative", counts[rank]);
    if (std::cmp_equal(rank, members.rank)) before = total;
    total += counts[rank];
  }
  const bool in_place = input == MPI_IN_PLACE;
  const Data in = checked_data(reinterpret_cast<MPI_Aint>(in_place ? output.first : input), total,
                               output.type, /*is_address=*/true);
  if (!in_place) require_apart(in, out);
  const bool equal =
      std::adjacent_find(counts.begin(), counts.end(), std::not_equal_to()) == counts.end();
  const Reduction reduction(operation_of(handle), *out.type);
  const MPI_Count longest = equal ? out.count : std::ranges::max(counts);
  if (!equal && longest * members.size <= 2 * total) {
    Blocks widened;
    MPI_Count start = 0;
    for (const int count : counts) {
      widened.push_back(displaced({in.origin, longest, in.type},
                                  std::min(start, total - longest) * in.type->extent));
      start += count;
    }
    const MPI_Count skipped = before - std::min(before, total - longest);
    return run(site,
               {Op::reduce_scatter, members, 0, widened, one(out), false, widened.front(),
                &reduction, true, static_cast<std::size_t>(skipped * out.type->size)},
               request);
  }
  run(site,
      {equal ? Op::reduce_scatter : Op::allreduce, members, 0, one(in), one(out), false,
       equal ? out : in, &reduction, in_place || !equal,
       equal ? 0 : static_cast<std::size_t>(before * out.type->size)},
      request);
}

}  // namespace

DEFINE_WITH_REQUEST(Barrier, Ibarrier, (MPI_Comm comm),
                    run(site, {Op::barrier, communicator_of(comm)}, request))

DEFINE_WITH_REQUEST(Bcast, Ibcast,
                    (void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm), {
                      Communicator& members = with_root(comm, root);
                      const Data data = data_of(buffer, count, type);
                      run(site,
                          {Op::broadcast, members, root, one_if(members.rank == root, data),
                           one_if(members.rank != root, data), true, data},
                          request);
                    })

DEFINE_WITH_REQUEST(Gather, Igather,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, int root, MPI_Comm comm),
                    move_blocks(site, Op::gather, with_root(comm, root), root,
                                {input, in_count, in_type}, Buffer{output, out_count, out_type},
                                request))

DEFINE_WITH_REQUEST(Gatherv, Igatherv,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                     int root, MPI_Comm comm),
                    move_blocks(site, Op::gatherv, with_root(comm, root), root,
                                {input, in_count, in_type},
                                Counted{output, out_counts, out_displacements, out_type}, request))

DEFINE_WITH_REQUEST(Scatter, Iscatter,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, int root, MPI_Comm comm),
                    move_blocks(site, Op::scatter, with_root(comm, root), root,
                                {output, out_count, out_type}, Buffer{input, in_count, in_type},
                                request))

DEFINE_WITH_REQUEST(Scatterv, Iscatterv,
                    (const void* input, const int in_counts[], const int in_displacements[],
                     MPI_Datatype in_type, void* output, int out_count, MPI_Datatype out_type,
                     int root, MPI_Comm comm),
                    move_blocks(site, Op::scatterv, with_root(comm, root), root,
                                {output, out_count, out_type},
                                Counted{input, in_counts, in_displacements, in_type}, request))

DEFINE_WITH_REQUEST(Allgather, Iallgather,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, MPI_Comm comm),
                    move_blocks(site, Op::allgather, communicator_of(comm), 0,
                                {input, in_count, in_type}, Buffer{output, out_count, out_type},
                                request))

DEFINE_WITH_REQUEST(Allgatherv, Iallgatherv,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                     MPI_Comm comm),
                    move_blocks(site, Op::allgatherv, communicator_of(comm), 0,
                                {input, in_count, in_type},
                                Counted{output, out_counts, out_displacements, out_type}, request))

DEFINE_WITH_REQUEST(Alltoall, Ialltoall,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, MPI_Comm comm),
                    alltoall(site, communicator_of(comm), {input, in_count, in_type},
                             {output, out_count, out_type}, request))

DEFINE_WITH_REQUEST(Alltoallv, Ialltoallv,
                    (const void* input, const int in_counts[], const int in_displacements[],
                     MPI_Datatype in_type, void* output, const int out_counts[],
                     const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm),
                    {
                      Communicator& members = communicator_of(comm);
                      alltoallv(
                          site, members,
                          blocks_of(input, in_counts, in_displacements, in_type,
                                    input == MPI_IN_PLACE ? 0 : members.size),
                          blocks_of(output, out_counts, out_displacements, out_type, members.size),
                          request);
                    })

DEFINE_WITH_REQUEST(Alltoallw, Ialltoallw,
                    (const void* input, const int in_counts[], const int in_displacements[],
                     const MPI_Datatype in_types[], void* output, const int out_counts[],
                     const int out_displacements[], const MPI_Datatype out_types[], MPI_Comm comm),
                    {
                      Communicator& members = communicator_of(comm);
                      alltoallv(
                          site, members,
                          blocks_of(input, in_counts, in_displacements, in_types,
                                    input == MPI_IN_PLACE ? 0 : members.size),
                          blocks_of(output, out_counts, out_displacements, out_types, members.size),
                          request);
                    })

DEFINE_WITH_REQUEST(Reduce, Ireduce,
                    (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
                     int root, MPI_Comm comm),
                    reduce(site, Op::reduce, with_root(comm, root), root, input,
                           {output, count, type}, op, request))

DEFINE_WITH_REQUEST(Allreduce, Iallreduce,
                    (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm),
                    reduce(site, Op::allreduce, communicator_of(comm), 0, input,
                           {output, count, type}, op, request))

DEFINE_WITH_REQUEST(Scan, Iscan,
                    (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm),
                    reduce(site, Op::scan, communicator_of(comm), 0, input, {output, count, type},
                           op, request))

DEFINE_WITH_REQUEST(Exscan, Iexscan,
                    (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm),
                    reduce(site, Op::exclusive_scan, communicator_of(comm), 0, input,
                           {output, count, type}, op, request))

DEFINE_WITH_REQUEST(Reduce_scatter_block, Ireduce_scatter_block,
                    (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm),
                    reduce_scatter(site, communicator_of(comm), input, {output, count, type}, {},
                                   op, request))

DEFINE_WITH_REQUEST(Reduce_scatter, Ireduce_scatter,
                    (const void* input, void* output, const int counts[], MPI_Datatype type,
                     MPI_Op op, MPI_Comm comm),
                    {
                      Communicator& members = communicator_of(comm);
                      const std::span<const int> all = ARRAY(counts, members.size);
                      reduce_scatter(site, members, input, {output, counts[members.rank], type},
                                     all, op, request);
                    })

}  // namespace tilecast::mpi
