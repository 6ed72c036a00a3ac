// The functions that make, commit and free datatypes.
#include <utility>

#include "lib/mpi/datatypes/datatype.hpp"
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

using Contents = Datatype::Contents;

int length_of(int length, const char* what, int code = MPI_ERR_ARG) {
  if (length < 0) fail(code, "the %s %d is negative", what, length);
  return length;
}

template <class T>
void append(std::vector<T>& list, std::span<const T> more) {
  for (const T each : more) list.push_back(each);
}

void publish(const Ref<Datatype>& type, Contents contents, MPI_Datatype* made) {
  type->contents = std::move(contents);
  type->publish(AT(made));
}

Ref<Datatype> make_vector(int count, int length, MPI_Aint stride, Datatype& old) {
  return make_datatype({{0, length_of(length, "block length"), &old}},
                       length_of(count, "count", MPI_ERR_COUNT), stride);
}

Ref<Datatype> make_resized(Datatype& old, MPI_Aint shift, MPI_Aint lower_bound, MPI_Aint extent) {
  Ref<Datatype> type = make_datatype({{shift, 1, &old}});
  type->lower_bound = lower_bound;
  type->extent = extent;
  return type;
}

/// The indexed and struct constructors. An array of lengths or of types may have one entry for all
/// blocks. The displacements are either in `indices`, as multiples of the extent, or in
/// `addresses`.
struct Blocks {
  int count;
  std::span<const int> lengths;
  std::span<const int> indices;
  std::span<const MPI_Aint> addresses;
  std::span<const MPI_Datatype> types;
};

void make_blocks(int combiner, const Blocks& given, MPI_Datatype* made) {
  Contents contents{combiner, {given.count}};
  append(contents.integers, given.lengths);
  append(contents.integers, given.indices);
  append(contents.addresses, given.addresses);
  for (MPI_Datatype type : given.types) contents.types.emplace_back(&datatype_of(type));
  for (const int length : given.lengths) length_of(length, "block length");

  std::vector<Datatype::Block> blocks;
  for (std::size_t index = 0; std::cmp_less(index, given.count); ++index) {
    const Ref<Datatype>& old = contents.types[index % given.types.size()];
    blocks.push_back({given.indices.empty() ? given.addresses[index]
                                            : product(given.indices[index], old->extent),
                      given.lengths[index % given.lengths.size()], old});
  }
  const Ref<Datatype> type = make_datatype(std::move(blocks));
  if (combiner == MPI_COMBINER_STRUCT) pad_to_alignment(*type);
  publish(type, std::move(contents), made);
}

Ref<Datatype> make_subarray(std::span<const int> sizes, const int* lengths, const int* starts,
                            int order, Datatype& old) {
  if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN) {
    fail(MPI_ERR_ARG, "the order %d is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN", order);
  }
  if (sizes.empty()) fail(MPI_ERR_DIMS, "a subarray needs at least one dimension");
  Ref<Datatype> type = &old;
  MPI_Aint step = old.extent;
  MPI_Aint shift = 0;
  for (std::size_t done = 0; done < sizes.size(); ++done) {
    const std::size_t axis = order == MPI_ORDER_C ? sizes.size() - 1 - done : done;
    const int length = lengths[axis];
    if (sizes[axis] < 1 || length < 0 || starts[axis] < 0 || starts[axis] > sizes[axis] - length) {
      fail(MPI_ERR_ARG, "in dimension %zu, %d elements from %d do not lie in an array of %d", axis,
           length, starts[axis], sizes[axis]);
    }
    type = make_vector(length, 1, step, *type);
    shift = sum(shift, product(starts[axis], step));
    step = product(step, sizes[axis]);
  }
  return make_resized(*type, shift, 0, step);
}

}  // namespace

DEFINE(Type_contiguous, (int count, MPI_Datatype type, MPI_Datatype* made), {
  Datatype& old = datatype_of(type);
  publish(make_datatype({{0, length_of(count, "count", MPI_ERR_COUNT), &old}}),
          {MPI_COMBINER_CONTIGUOUS, {count}, {}, {&old}}, made);
})

DEFINE(Type_vector, (int count, int length, int stride, MPI_Datatype type, MPI_Datatype* made), {
  Datatype& old = datatype_of(type);
  publish(make_vector(count, length, product(stride, old.extent), old),
          {MPI_COMBINER_VECTOR, {count, length, stride}, {}, {&old}}, made);
})

DEFINE(Type_create_hvector,
       (int count, int length, MPI_Aint stride, MPI_Datatype type, MPI_Datatype* made), {
         Datatype& old = datatype_of(type);
         publish(make_vector(count, length, stride, old),
                 {MPI_COMBINER_HVECTOR, {count, length}, {stride}, {&old}}, made);
       })

DEFINE(Type_indexed,
       (int count, const int lengths[], const int indices[], MPI_Datatype type, MPI_Datatype* made),
       make_blocks(MPI_COMBINER_INDEXED,
                   {count, ARRAY(lengths, count), ARRAY(indices, count), {}, {&type, 1}}, made))

DEFINE(Type_create_hindexed,
       (int count, const int lengths[], const MPI_Aint addresses[], MPI_Datatype type,
        MPI_Datatype* made),
       make_blocks(MPI_COMBINER_HINDEXED,
                   {count, ARRAY(lengths, count), {}, ARRAY(addresses, count), {&type, 1}}, made))

DEFINE(Type_create_indexed_block,
       (int count, int length, const int indices[], MPI_Datatype type, MPI_Datatype* made),
       make_blocks(MPI_COMBINER_INDEXED_BLOCK,
                   {count, {&length, 1}, ARRAY(indices, count), {}, {&type, 1}}, made))

DEFINE(Type_create_hindexed_block,
       (int count, int length, const MPI_Aint addresses[], MPI_Datatype type, MPI_Datatype* made),
       make_blocks(MPI_COMBINER_HINDEXED_BLOCK,
                   {count, {&length, 1}, {}, ARRAY(addresses, count), {&type, 1}}, made))

DEFINE(Type_create_struct,
       (int count, const int lengths[], const MPI_Aint addresses[], const MPI_Datatype types[],
        MPI_Datatype* made),
       make_blocks(MPI_COMBINER_STRUCT,
                   {count, ARRAY(lengths, count), {}, ARRAY(addresses, count), ARRAY(types, count)},
                   made))

DEFINE(Type_create_subarray,
       (int dimensions, const int sizes[], const int lengths[], const int starts[], int order,
        MPI_Datatype type, MPI_Datatype* made),
       {
         Datatype& old = datatype_of(type);
         Contents contents{MPI_COMBINER_SUBARRAY, {dimensions}, {}, {&old}};
         append(contents.integers, ARRAY(sizes, length_of(dimensions, "number", MPI_ERR_DIMS)));
         append(contents.integers, ARRAY(lengths, dimensions));
         append(contents.integers, ARRAY(starts, dimensions));
         contents.integers.push_back(order);
         publish(make_subarray(ARRAY(sizes, dimensions), lengths, starts, order, old),
                 std::move(contents), made);
       })

DEFINE(Type_create_resized,
       (MPI_Datatype type, MPI_Aint lower_bound, MPI_Aint extent, MPI_Datatype* made), {
         Datatype& old = datatype_of(type);
         publish(make_resized(old, 0, lower_bound, extent),
                 {MPI_COMBINER_RESIZED, {}, {lower_bound, extent}, {&old}}, made);
       })

DEFINE(Type_dup, (MPI_Datatype type, MPI_Datatype* made), {
  Datatype& old = datatype_of(type);
  const Ref<Datatype> copy = make_resized(old, 0, old.lower_bound, old.extent);
  copy->committed = old.committed;
  AT(made) = MPI_DATATYPE_NULL;
  copy_attributes(old, *copy);
  publish(copy, {MPI_COMBINER_DUP, {}, {}, {&old}}, made);
})

DEFINE(Type_commit, (MPI_Datatype * type), datatype_of(AT(type)).committed = true)

DEFINE(Type_free, (MPI_Datatype * type), {
  const Ref<Datatype> found = &datatype_of(AT(type));
  if (found->is_predefined()) fail(MPI_ERR_TYPE, "%s cannot be freed", found->name.c_str());
  found->withdraw(MPI_ERR_TYPE);
  *type = MPI_DATATYPE_NULL;
  // MPI_Type_get_contents may have given out further handles.
  if (!found->is_published()) delete_attributes(*found);
})

}  // namespace tilecast::mpi
