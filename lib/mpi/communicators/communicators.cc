// The functions that make and free communicators, and that ask about them.
#include <algorithm>
#include <array>

#include "lib/mpi/messages/endpoint.hpp"
#include "lib/mpi/messages/request.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/objects/info.hpp"

namespace tilecast::mpi {
namespace {

/// With a `request` it waits for no other rank, and the request is complete at once.
void duplicate(Site site, Communicator& parent, MPI_Comm& made, MPI_Request* request) {
  made = MPI_COMM_NULL;
  Ref<Communicator> child;
  const Ref<Request> done = new Request(&parent);
  {
    Call call(site, parent.team, mpb::CallKind::collective);
    child = make_child(request == nullptr ? &call : nullptr, parent, parent.cores());
    done->begin(call);
  }
  child->topology = parent.topology;
  copy_attributes(parent, *child);
  publish(child, made);
  if (request != nullptr) done->hand_out(*request);
}

void split(Site site, Communicator& parent, int colour, int key, MPI_Comm& made) {
  if (colour < 0 && colour != MPI_UNDEFINED) fail(MPI_ERR_ARG, "the colour %d is negative", colour);
  struct Member {
    int colour;
    int key;
    int rank;
  };
  std::vector<Member> members(static_cast<std::size_t>(parent.size), {colour, key, parent.rank});
  Call call(site, parent.team, mpb::CallKind::collective);
  call.allgather(parent.team, members.data(), sizeof(Member));
  std::erase_if(members, [&](const Member& each) {
    return each.colour != colour || colour == MPI_UNDEFINED;
  });
  std::sort(members.begin(), members.end(), [](const Member& one, const Member& other) {
    return one.key != other.key ? one.key < other.key : one.rank < other.rank;
  });
  std::vector<int> cores;
  for (const Member& member : members) cores.push_back(parent.team.group.core(member.rank));
  publish(make_child(&call, parent, cores), made);
}

/// Natively all ranks can share memory, and on an emulated chip none can.
int colour_for(int type) {
  switch (type) {
    case MPI_COMM_TYPE_SHARED:
      return process.backend->chip().capabilities.coherent ? 0 : process.world->rank;
    case MPI_COMM_TYPE_HW_GUIDED:
    case MPI_COMM_TYPE_HW_UNGUIDED:
    case MPI_COMM_TYPE_RESOURCE_GUIDED:
    case MPI_UNDEFINED:
      return MPI_UNDEFINED;
    default:
      fail(MPI_ERR_ARG, "%d is none of the MPI_COMM_TYPE_ constants", type);
  }
}

const std::vector<int>& cores_within(const Communicator& parent, MPI_Group handle) {
  const Group& group = group_of(handle);
  ranks_in(parent, group);
  return group.cores;
}

bool get_any_attribute(const Communicator& members, int key, void* value) {
  if (key < MPI_TAG_UB || key > MPI_UNIVERSE_SIZE) return get_attribute(members, key, value);
  // In the order of their keys. All ranks read the same clock.
  static std::array<int, 7> values{largest_tag, MPI_ANY_SOURCE,   MPI_PROC_NULL,      1,
                                   0,           MPI_ERR_LASTCODE, process.world->size};
  AT(static_cast<void**>(value)) = &values.at(static_cast<std::size_t>(key - MPI_TAG_UB));
  return true;
}

}  // namespace

DEFINE(Comm_rank, (MPI_Comm comm, int* rank), AT(rank) = communicator_of(comm).rank)

DEFINE(Comm_size, (MPI_Comm comm, int* size), AT(size) = communicator_of(comm).size)

DEFINE(Comm_group, (MPI_Comm comm, MPI_Group* group),
       publish_group(communicator_of(comm).cores(), AT(group)))

DEFINE(Comm_compare, (MPI_Comm comm, MPI_Comm other, int* result), {
  const int groups = compare_cores(communicator_of(comm).cores(), communicator_of(other).cores());
  AT(result) = groups == MPI_IDENT && comm != other ? MPI_CONGRUENT : groups;
})

DEFINE(Comm_test_inter, (MPI_Comm comm, int* flag), {
  communicator_of(comm);
  AT(flag) = 0;
})

DEFINE(Comm_get_parent, (MPI_Comm * parent), AT(parent) = MPI_COMM_NULL)

DEFINE(Comm_dup, (MPI_Comm comm, MPI_Comm* made),
       duplicate(site, communicator_of(comm), AT(made), nullptr))

DEFINE(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* made), {
  require_info(info);
  duplicate(site, communicator_of(comm), AT(made), nullptr);
})

DEFINE(Comm_idup, (MPI_Comm comm, MPI_Comm* made, MPI_Request* request),
       duplicate(site, communicator_of(comm), AT(made), &AT(request)))

DEFINE(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* made),
       split(site, communicator_of(comm), colour, key, AT(made)))

DEFINE(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made), {
  require_info(info);
  split(site, communicator_of(comm), colour_for(type), key, AT(made));
})

DEFINE(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* made), {
  Communicator& parent = communicator_of(comm);
  const std::vector<int>& cores = cores_within(parent, group);
  MPI_Comm& result = AT(made);
  Call call(site, parent.team, mpb::CallKind::collective);
  publish(make_child(&call, parent, cores), result);
})

DEFINE(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made), {
  Communicator& parent = communicator_of(comm);
  require_tag(tag);
  const Call call(site);
  publish(make_child_of_group(parent, cores_within(parent, group), tag), AT(made));
})

DEFINE(Comm_free, (MPI_Comm * comm), {
  Communicator& members = communicator_of(AT(comm));
  if (members.is_predefined())
    fail(MPI_ERR_COMM, "%s cannot be freed",
         *comm == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
  delete_attributes(members);
  const Call call(site);
  members.withdraw(MPI_ERR_COMM);
  *comm = MPI_COMM_NULL;
})

DEFINE(Comm_set_name, (MPI_Comm comm, const char* name), set_name(communicator_of(comm), name))

DEFINE(Comm_get_name, (MPI_Comm comm, char* name, int* length),
       AT(length) = copy_text(comm == MPI_COMM_NULL ? std::string_view("MPI_COMM_NULL")
                                                    : communicator_of(comm).name,
                              name, MPI_MAX_OBJECT_NAME))

// No hint has any effect, so none is kept.
DEFINE(Comm_set_info, (MPI_Comm comm, MPI_Info info), {
  communicator_of(comm);
  require_info(info);
})

DEFINE(Comm_get_info, (MPI_Comm comm, MPI_Info* info), {
  communicator_of(comm);
  Ref(new Info)->publish(AT(info));
})

DEFINE(Comm_create_errhandler, (MPI_Comm_errhandler_function * function, MPI_Errhandler* made),
       make_error_handler(Kind::communicator, reinterpret_cast<ErrorHandler::Function*>(function),
                          AT(made)))

DEFINE(Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler handler),
       set_error_handler(communicator_of(comm), handler))

DEFINE(Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler* handler),
       get_error_handler(communicator_of(comm), AT(handler)))

DEFINE(Comm_call_errhandler, (MPI_Comm comm, int code),
       call_error_handler(site, communicator_of(comm), code))

DEFINE(Comm_create_keyval,
       (MPI_Comm_copy_attr_function * on_copy, MPI_Comm_delete_attr_function* on_delete, int* key,
        void* state),
       AT(key) = make_key(Kind::communicator, on_copy, on_delete, state))

DEFINE(Comm_free_keyval, (int* key), free_key(Kind::communicator, AT(key)))

DEFINE(Comm_set_attr, (MPI_Comm comm, int key, void* value),
       set_attribute(communicator_of(comm), key, value))

DEFINE(Comm_get_attr, (MPI_Comm comm, int key, void* value, int* flag),
       AT(flag) = get_any_attribute(communicator_of(comm), key, value) ? 1 : 0)

DEFINE(Comm_delete_attr, (MPI_Comm comm, int key), delete_attribute(communicator_of(comm), key))

// MPI 1's names for the last five.

DEFINE(Keyval_create,
       (MPI_Copy_function * on_copy, MPI_Delete_function* on_delete, int* key, void* state),
       AT(key) = make_key(Kind::communicator, on_copy, on_delete, state))

DEFINE(Keyval_free, (int* key), free_key(Kind::communicator, AT(key)))

DEFINE(Attr_put, (MPI_Comm comm, int key, void* value),
       set_attribute(communicator_of(comm), key, value))

DEFINE(Attr_get, (MPI_Comm comm, int key, void* value, int* flag),
       AT(flag) = get_any_attribute(communicator_of(comm), key, value) ? 1 : 0)

DEFINE(Attr_delete, (MPI_Comm comm, int key), delete_attribute(communicator_of(comm), key))

}  // namespace tilecast::mpi
