#include "tests/lib/mpi/transcript.h"

static MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lower, extent;
  MPI_Type_get_extent(type, &lower, &extent);
  return extent;
}

static void free_derived(MPI_Datatype type) {
  int unused, combiner;
  MPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
  if (combiner != MPI_COMBINER_NAMED) MPI_Type_free(&type);
}

/* The blocks are out of order, and the last begins at 0. It frees `old`. */
static MPI_Datatype derive(MPI_Datatype old, MPI_Datatype other) {
  const MPI_Aint extent = extent_of(old);
  const int count = 1 + draw(3), length = 1 + draw(3), stride = length + draw(3);
  const int lengths[] = {draw(3), 1 + draw(2), 1}, indices[] = {4 + draw(2), 8, 0};
  const MPI_Aint addresses[] = {indices[0] * extent, 9 * extent, 0};
  const int sizes[] = {3, 4}, parts[] = {2, length}, starts[] = {draw(2), draw(2)};
  MPI_Datatype made = MPI_DATATYPE_NULL;
  const int kind = draw(11);
  if (kind == 0) MPI_Type_contiguous(count, old, &made);
  if (kind == 1) MPI_Type_vector(count, length, stride, old, &made);
  if (kind == 2) MPI_Type_create_hvector(count, length, stride * extent, old, &made);
  if (kind == 3) MPI_Type_indexed(3, lengths, indices, old, &made);
  if (kind == 4) MPI_Type_create_hindexed(3, lengths, addresses, old, &made);
  if (kind == 5) MPI_Type_create_indexed_block(3, length, indices, old, &made);
  if (kind == 6) MPI_Type_create_hindexed_block(3, length, addresses, old, &made);
  if (kind == 7)
    MPI_Type_create_struct(3, lengths, addresses, (MPI_Datatype[]){old, other, old}, &made);
  if (kind == 8) {
    MPI_Type_create_subarray(2, sizes, parts, starts, draw(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN,
                             old, &made);
  }
  if (kind == 9) MPI_Type_create_resized(old, 0, extent * count, &made);
  if (kind == 10) MPI_Type_dup(old, &made);
  free_derived(old);
  return made;
}

MPI_Datatype draw_type(void) {
  MPI_Datatype type = derive(MPI_INT, MPI_INT);
  if (draw(2)) type = derive(type, MPI_INT);
  MPI_Type_commit(&type);
  return type;
}

int ints_in(int count, MPI_Datatype type) {
  return count * (int)extent_of(type) / (int)sizeof(int);
}
int* numbers_for(int count, MPI_Datatype type) { return numbers(ints_in(count, type)); }

static void describe(MPI_Datatype type) {
  MPI_Aint bounds[4], addresses[8];
  MPI_Count long_bounds[5];
  int envelope[5], integers[16];
  MPI_Datatype types[4];
  MPI_Type_get_extent(type, bounds, bounds + 1);
  MPI_Type_get_true_extent(type, bounds + 2, bounds + 3);
  MPI_Type_get_extent_x(type, long_bounds, long_bounds + 1);
  MPI_Type_get_true_extent_x(type, long_bounds + 2, long_bounds + 3);
  MPI_Type_size_x(type, long_bounds + 4);
  MPI_Type_size(type, envelope + 4);
  MPI_Type_get_envelope(type, envelope, envelope + 1, envelope + 2, envelope + 3);
  RECORD_ALL(bounds, 4);
  RECORD_ALL(long_bounds, 5);
  RECORD_ALL(envelope, 5);
  if (envelope[3] == MPI_COMBINER_NAMED) return;
  MPI_Type_get_contents(type, envelope[0], envelope[1], envelope[2], integers, addresses, types);
  RECORD_ALL(integers, envelope[0]);
  RECORD_ALL(addresses, envelope[1]);
  for (int i = 0; i < envelope[2]; ++i) {
    describe(types[i]);
    free_derived(types[i]);
  }
}

static void pack_and_unpack(MPI_Datatype type, int count) {
  int room, position = 4, back = 4;
  MPI_Aint first, reach;
  MPI_Type_get_true_extent(type, &first, &reach);
  const int ints = ints_in(count + 1, type) + (int)(first + reach);
  int *const from = numbers(ints), *const to = numbers(ints);
  MPI_Pack_size(count, type, WORLD, &room);
  int* const packed = numbers(room / 4 + 2);
  MPI_Pack(from, count, type, packed, room + 4, &position, WORLD);
  MPI_Unpack(packed, position, &back, to, count, type, WORLD);
  RECORD(back);
  RECORD_ALL((char*)packed, position);
  RECORD_ALL(to, ints);
}

/* Addresses from MPI_BOTTOM, and a vector that runs backwards. */
static void use_addresses(void) {
  int *const one = numbers(3), *const other = numbers(5), packed[6], position = 0;
  MPI_Aint addresses[2];
  MPI_Datatype backwards, both;
  MPI_Get_address(one, addresses);
  MPI_Get_address(other, addresses + 1);
  RECORD(MPI_Aint_diff(MPI_Aint_add(addresses[1], 16), addresses[1]));
  addresses[1] = MPI_Aint_add(addresses[1], 16);
  MPI_Type_vector(3, 1, -2, MPI_INT, &backwards);
  describe(backwards);
  MPI_Type_create_struct(2, (int[]){3, 1}, addresses, (MPI_Datatype[]){MPI_INT, backwards}, &both);
  MPI_Type_free(&backwards);
  MPI_Type_commit(&both);
  MPI_Pack(MPI_BOTTOM, 1, both, packed, sizeof packed, &position, WORLD);
  EXPECT(packed[2] == one[2] && packed[3] == other[4] && packed[5] == other[0]);
  MPI_Type_free(&both);
}

void test_datatypes(void) {
  const MPI_Datatype basic[] = {MPI_CHAR,       MPI_SHORT,     MPI_INT,      MPI_DOUBLE,
                                MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_UINT64_T, MPI_C_DOUBLE_COMPLEX};
  char name[MPI_MAX_OBJECT_NAME];
  int length;
  MPI_Datatype type = basic[draw(LENGTH(basic))];
  MPI_Type_get_name(type, name, &length);
  RECORD_ALL(name, length);
  for (int depth = draw(3); depth >= 0; --depth) type = derive(type, depth ? MPI_CHAR : MPI_SHORT);
  describe(type);
  MPI_Type_commit(&type);
  pack_and_unpack(type, 1 + draw(3));
  MPI_Type_set_name(type, "drawn");
  MPI_Type_get_name(type, name, &length);
  RECORD_TEXT(name);
  MPI_Type_free(&type);
  EXPECT(type == MPI_DATATYPE_NULL);

  MPI_Type_match_size(draw(2) ? MPI_TYPECLASS_REAL : MPI_TYPECLASS_INTEGER, 4 << draw(2), &type);
  describe(type);
  use_addresses();
}
