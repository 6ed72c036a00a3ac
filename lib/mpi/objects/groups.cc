// A group is a list of cores.
#include <utility>

#include "lib/mpi/objects/communicator.hpp"
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

using Cores = std::vector<int>;

int size_of(const Cores& cores) { return static_cast<int>(cores.size()); }

/// For each core of the job, its rank in `cores`, or MPI_UNDEFINED.
class Ranks {
 public:
  explicit Ranks(const Cores& cores)
      : by_core_(static_cast<std::size_t>(process.world->size), MPI_UNDEFINED) {
    int rank = 0;
    for (const int core : cores) by_core_[static_cast<std::size_t>(core)] = rank++;
  }
  int operator[](int core) const { return by_core_[static_cast<std::size_t>(core)]; }

 private:
  std::vector<int> by_core_;
};

int core_at(const Cores& cores, long long rank) {
  if (rank < 0 || rank >= size_of(cores)) {
    fail(MPI_ERR_RANK, "the rank %lld is outside the group's ranks, 0 to %d", rank,
         size_of(cores) - 1);
  }
  return cores[static_cast<std::size_t>(rank)];
}

/// Those of `cores` that are in `other`, or those that are not.
Cores filter(const Cores& cores, const Cores& other, bool inside) {
  const Ranks ranks(other);
  Cores kept;
  for (const int core : cores) {
    if ((ranks[core] != MPI_UNDEFINED) == inside) kept.push_back(core);
  }
  return kept;
}

Cores select(const Cores& cores, std::span<const int> ranks) {
  std::vector<char> taken(cores.size());
  Cores selected;
  for (const int rank : ranks) {
    selected.push_back(core_at(cores, rank));
    if (std::exchange(taken[static_cast<std::size_t>(rank)], 1) != 0) {
      fail(MPI_ERR_RANK, "the rank %d is named twice", rank);
    }
  }
  return selected;
}

Cores select_ranges(const Cores& cores, std::span<int[3]> ranges) {
  std::vector<int> ranks;
  for (const auto& [first, last, stride] : ranges) {
    if (stride == 0 || (stride > 0 ? first > last : first < last)) {
      fail(MPI_ERR_ARG, "a stride of %d does not lead from %d to %d", stride, first, last);
    }
    for (long long rank = first; stride > 0 ? rank <= last : rank >= last; rank += stride) {
      core_at(cores, rank);
      ranks.push_back(static_cast<int>(rank));
    }
  }
  return select(cores, ranks);
}

const Cores& cores_of(MPI_Group handle) { return group_of(handle).cores; }

}  // namespace

Group& group_of(MPI_Group handle) {
  static Group* const empty = [] {
    auto* const group = new Group({});
    group->predefine(MPI_GROUP_EMPTY);
    return group;
  }();
  if (handle == MPI_GROUP_EMPTY) return *empty;
  if (auto* const found = find<Group>(handle)) return *found;
  fail_handle(MPI_ERR_GROUP, "group", "MPI_GROUP_NULL", handle == MPI_GROUP_NULL);
}

void publish_group(Cores cores, MPI_Group& handle) {
  handle = MPI_GROUP_EMPTY;
  if (!cores.empty()) (new Group(std::move(cores)))->publish(handle);
}

int compare_cores(const Cores& one, const Cores& other) {
  if (one == other) return MPI_IDENT;
  return one.size() == other.size() && filter(one, other, false).empty() ? MPI_SIMILAR
                                                                         : MPI_UNEQUAL;
}

std::vector<int> ranks_in(const Communicator& members, const Group& group) {
  const Ranks ranks(members.cores());
  std::vector<int> found;
  for (const int core : group.cores) {
    if (ranks[core] == MPI_UNDEFINED) {
      fail(MPI_ERR_GROUP, "the group holds rank %d of MPI_COMM_WORLD, which is no member", core);
    }
    found.push_back(ranks[core]);
  }
  return found;
}

DEFINE(Group_size, (MPI_Group group, int* size), AT(size) = size_of(cores_of(group)))

DEFINE(Group_rank, (MPI_Group group, int* rank),
       AT(rank) = Ranks(cores_of(group))[process.world->rank])

DEFINE(Group_translate_ranks,
       (MPI_Group from, int count, const int ranks[], MPI_Group to, int translated[]), {
         const Cores& cores = cores_of(from);
         const Ranks ranks_there(cores_of(to));
         int* next = ARRAY(translated, count).data();
         for (const int rank : ARRAY(ranks, count)) {
           *next++ = rank == MPI_PROC_NULL ? rank : ranks_there[core_at(cores, rank)];
         }
       })

DEFINE(Group_compare, (MPI_Group one, MPI_Group other, int* result),
       AT(result) = compare_cores(cores_of(one), cores_of(other)))

DEFINE(Group_union, (MPI_Group one, MPI_Group other, MPI_Group* made), {
  Cores cores = cores_of(one);
  for (const int core : filter(cores_of(other), cores, false)) cores.push_back(core);
  publish_group(std::move(cores), AT(made));
})

DEFINE(Group_intersection, (MPI_Group one, MPI_Group other, MPI_Group* made),
       publish_group(filter(cores_of(one), cores_of(other), true), AT(made)))

DEFINE(Group_difference, (MPI_Group one, MPI_Group other, MPI_Group* made),
       publish_group(filter(cores_of(one), cores_of(other), false), AT(made)))

DEFINE(Group_incl, (MPI_Group group, int count, const int ranks[], MPI_Group* made),
       publish_group(select(cores_of(group), ARRAY(ranks, count)), AT(made)))

DEFINE(Group_excl, (MPI_Group group, int count, const int ranks[], MPI_Group* made), {
  const Cores& cores = cores_of(group);
  publish_group(filter(cores, select(cores, ARRAY(ranks, count)), false), AT(made));
})

DEFINE(Group_range_incl, (MPI_Group group, int count, int ranges[][3], MPI_Group* made),
       publish_group(select_ranges(cores_of(group), ARRAY(ranges, count)), AT(made)))

DEFINE(Group_range_excl, (MPI_Group group, int count, int ranges[][3], MPI_Group* made), {
  const Cores& cores = cores_of(group);
  publish_group(filter(cores, select_ranges(cores, ARRAY(ranges, count)), false), AT(made));
})

DEFINE(Group_free, (MPI_Group * group), {
  group_of(AT(group)).withdraw(MPI_ERR_GROUP);
  *group = MPI_GROUP_NULL;
})

}  // namespace tilecast::mpi
