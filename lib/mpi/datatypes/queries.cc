// What a program can ask of a datatype, its attributes, and explicit packing.
#include <algorithm>
#include <utility>

#include "lib/mpi/datatypes/data.hpp"
#include "lib/mpi/objects/communicator.hpp"
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

template <class T>
int length_of(const std::vector<T>& list) {
  return static_cast<int>(list.size());
}

template <class T>
T* room_for(std::size_t count, T* first, int room, const char* name) {
  if (std::cmp_less(room, count)) {
    fail(MPI_ERR_ARG, "'%s' has room for %d entries, but needs %zu", name, room, count);
  }
  return array_of(first, static_cast<int>(count), name).data();
}

MPI_Datatype match_size(int type_class, int size) {
  const auto first_of = [size](std::initializer_list<MPI_Datatype> types) {
    for (MPI_Datatype type : types) {
      if (datatype_of(type).size == size) return type;
    }
    fail(MPI_ERR_ARG, "no type of that class has %d bytes", size);
  };
  switch (type_class) {
    case MPI_TYPECLASS_INTEGER:
      return first_of({MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_INTEGER16});
    case MPI_TYPECLASS_REAL:
      return first_of({MPI_REAL4, MPI_REAL8, MPI_REAL16});
    case MPI_TYPECLASS_COMPLEX:
      return first_of({MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32});
    default:
      fail(MPI_ERR_ARG, "%d is none of the MPI_TYPECLASS_ constants", type_class);
  }
}

/// The next `bytes` of a packed buffer. It moves `position` past them.
std::byte* advance(const void* packed, int size, int& position, std::size_t bytes) {
  if (size < 0 || position < 0) {
    fail(size < 0 ? MPI_ERR_COUNT : MPI_ERR_ARG, "the size %d or the position %d is negative", size,
         position);
  }
  if (bytes == 0) return nullptr;
  if (packed == nullptr) fail(MPI_ERR_ARG, "the packed buffer is a null pointer");
  if (std::cmp_less(size - position, bytes)) {
    fail(MPI_ERR_TRUNCATE, "%zu bytes from position %d do not fit in a packed buffer of %d", bytes,
         position, size);
  }
  auto* const first = static_cast<std::byte*>(const_cast<void*>(packed)) + position;
  position += static_cast<int>(bytes);
  return first;
}

}  // namespace

DEFINE(Type_size, (MPI_Datatype type, int* size),
       AT(size) = int_or_undefined(datatype_of(type).size))

DEFINE(Type_size_x, (MPI_Datatype type, MPI_Count* size), AT(size) = datatype_of(type).size)

DEFINE(Type_get_extent, (MPI_Datatype type, MPI_Aint* lower_bound, MPI_Aint* extent), {
  AT(lower_bound) = datatype_of(type).lower_bound;
  AT(extent) = datatype_of(type).extent;
})

DEFINE(Type_get_extent_x, (MPI_Datatype type, MPI_Count* lower_bound, MPI_Count* extent), {
  AT(lower_bound) = datatype_of(type).lower_bound;
  AT(extent) = datatype_of(type).extent;
})

DEFINE(Type_get_true_extent, (MPI_Datatype type, MPI_Aint* lower_bound, MPI_Aint* extent), {
  AT(lower_bound) = datatype_of(type).true_lower_bound;
  AT(extent) = datatype_of(type).true_extent;
})

DEFINE(Type_get_true_extent_x, (MPI_Datatype type, MPI_Count* lower_bound, MPI_Count* extent), {
  AT(lower_bound) = datatype_of(type).true_lower_bound;
  AT(extent) = datatype_of(type).true_extent;
})

DEFINE(Type_get_envelope,
       (MPI_Datatype type, int* integers, int* addresses, int* types, int* combiner), {
         const Datatype::Contents& contents = datatype_of(type).contents;
         AT(integers) = length_of(contents.integers);
         AT(addresses) = length_of(contents.addresses);
         AT(types) = length_of(contents.types);
         AT(combiner) = contents.combiner;
       })

DEFINE(Type_get_contents,
       (MPI_Datatype type, int integer_room, int address_room, int type_room, int integers[],
        MPI_Aint addresses[], MPI_Datatype types[]),
       {
         const Datatype::Contents& made = datatype_of(type).contents;
         if (made.combiner == MPI_COMBINER_NAMED) {
           fail(MPI_ERR_TYPE, "a predefined datatype has no contents");
         }
         std::copy(made.integers.begin(), made.integers.end(),
                   room_for(made.integers.size(), integers, integer_room, "integers"));
         std::copy(made.addresses.begin(), made.addresses.end(),
                   room_for(made.addresses.size(), addresses, address_room, "addresses"));
         MPI_Datatype* next = room_for(made.types.size(), types, type_room, "types");
         for (const Ref<Datatype>& old : made.types) old->publish(*next++);
       })

DEFINE(Type_match_size, (int type_class, int size, MPI_Datatype* type),
       AT(type) = match_size(type_class, size))

DEFINE(Type_set_name, (MPI_Datatype type, const char* name), set_name(datatype_of(type), name))

DEFINE(Type_get_name, (MPI_Datatype type, char* name, int* length),
       AT(length) = copy_text(type == MPI_DATATYPE_NULL ? std::string_view("MPI_DATATYPE_NULL")
                                                        : datatype_of(type).name,
                              name, MPI_MAX_OBJECT_NAME))

DEFINE(Type_create_keyval,
       (MPI_Type_copy_attr_function * on_copy, MPI_Type_delete_attr_function* on_delete, int* key,
        void* state),
       AT(key) = make_key(Kind::datatype, on_copy, on_delete, state))

DEFINE(Type_free_keyval, (int* key), free_key(Kind::datatype, AT(key)))

DEFINE(Type_set_attr, (MPI_Datatype type, int key, void* value),
       set_attribute(datatype_of(type), key, value))

DEFINE(Type_get_attr, (MPI_Datatype type, int key, void* value, int* flag),
       AT(flag) = get_attribute(datatype_of(type), key, value) ? 1 : 0)

DEFINE(Type_delete_attr, (MPI_Datatype type, int key), delete_attribute(datatype_of(type), key))

DEFINE_ANY_TIME(Get_address, (const void* place, MPI_Aint* address),
                AT(address) = reinterpret_cast<MPI_Aint>(place))

// Addresses wrap round.
extern "C" MPI_Aint PMPI_Aint_add(MPI_Aint address, MPI_Aint distance) {
  return static_cast<MPI_Aint>(static_cast<std::uintptr_t>(address) +
                               static_cast<std::uintptr_t>(distance));
}
DEFINE_ALIAS(MPI_Aint, Aint_add, (MPI_Aint address, MPI_Aint distance))

extern "C" MPI_Aint PMPI_Aint_diff(MPI_Aint address, MPI_Aint other) {
  return static_cast<MPI_Aint>(static_cast<std::uintptr_t>(address) -
                               static_cast<std::uintptr_t>(other));
}
DEFINE_ALIAS(MPI_Aint, Aint_diff, (MPI_Aint address, MPI_Aint other))

DEFINE(Pack,
       (const void* buffer, int count, MPI_Datatype type, void* packed, int size, int* position,
        MPI_Comm comm),
       {
         communicator_of(comm);
         const Data data = data_of(buffer, count, type);
         pack(data, advance(packed, size, AT(position), data.bytes()));
       })

DEFINE(Unpack,
       (const void* packed, int size, int* position, void* buffer, int count, MPI_Datatype type,
        MPI_Comm comm),
       {
         communicator_of(comm);
         const Data data = data_of(buffer, count, type);
         unpack({advance(packed, size, AT(position), data.bytes()), data.bytes()}, data);
       })

DEFINE(Pack_size, (int count, MPI_Datatype type, MPI_Comm comm, int* size), {
  communicator_of(comm);
  if (count < 0) fail(MPI_ERR_COUNT, "the count %d is negative", count);
  AT(size) = int_or_undefined(product(count, datatype_of(type).size));
})

}  // namespace tilecast::mpi
