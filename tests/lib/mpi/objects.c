/* The environment, errors, hints, attributes, groups and communicators. */
#include "tests/lib/mpi/transcript.h"

/* It compares unequal for a handle that does not come back from its integer. */
#define SURVIVES(KIND, HANDLE) (MPI_##KIND##_fromint(MPI_##KIND##_toint(HANDLE)) == (HANDLE))

void test_environment(void) {
  char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int found[5], length, *bound;
  MPI_Comm parent;
  MPI_Get_version(found, found + 1);
  MPI_Abi_get_version(found + 2, found + 3);
  MPI_Is_thread_main(found + 4);
  RECORD_ALL(found, 5);
  MPI_Query_thread(found);
  EXPECT(found[0] >= MPI_THREAD_FUNNELED);
  MPI_Get_library_version(text, &length);
  EXPECT(length > 0 && text[0] != '\0');
  MPI_Get_processor_name(text, &length);
  EXPECT(length > 0 && length == (int)strlen(text));
  const double start = MPI_Wtime();
  while (MPI_Wtime() < start + 10 * MPI_Wtick()) continue;
  RECORD(MPI_Pcontrol(1, "for a profiler"));
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, (void*)&bound, found);
  EXPECT(found[0] && *bound > 1 << 20);
  MPI_Comm_get_parent(&parent);
  EXPECT(parent == MPI_COMM_NULL);
  RECORD(MPI_Comm_toint(WORLD) + MPI_Type_toint(MPI_DOUBLE) * 1000);
  EXPECT(SURVIVES(Errhandler, MPI_ERRORS_RETURN) && SURVIVES(File, MPI_FILE_NULL) &&
         SURVIVES(Info, MPI_INFO_ENV) && SURVIVES(Message, MPI_MESSAGE_NO_PROC) &&
         SURVIVES(Op, MPI_SUM) && SURVIVES(Request, MPI_REQUEST_NULL) &&
         SURVIVES(Session, MPI_SESSION_NULL) && SURVIVES(Type, MPI_INT) &&
         SURVIVES(Win, MPI_WIN_NULL));
}

static int handled;

// NOLINTNEXTLINE(readability-non-const-parameter)
static void handle(MPI_Comm* comm, int* code, ...) {
  EXPECT(*comm != WORLD);
  record_class(*code);
  ++handled;
}

void test_errors(void) {
  char text[MPI_MAX_ERROR_STRING];
  int data[4] = {1, 2, 3, 4}, out[4] = {0}, length;
  MPI_Comm comm;
  MPI_Errhandler handler, inherited;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm_get_errhandler(comm, &inherited);
  EXPECT(inherited == MPI_ERRORS_ARE_FATAL);
  MPI_Comm_create_errhandler(handle, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  RECORD(MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER));
  MPI_Send(data, 1, MPI_INT, ranks, 0, comm);
  MPI_Send(data, -1, MPI_INT, 0, 0, comm);
  MPI_Send(data, 1, MPI_INT, 0, -5, comm);
  MPI_Send(data, 1, MPI_DATATYPE_NULL, 0, 0, comm);
  MPI_Send(NULL, 1, MPI_INT, 0, 0, comm);
  MPI_Cart_coords(comm, 0, 1, out);
  RECORD(handled);

  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  record_class(MPI_Sendrecv(data, 4, MPI_INT, right, 0, out, 2, MPI_INT, left, 0, comm, statuses));
  EXPECT(out[2] == 0);
  MPI_Isend(data, 4, MPI_INT, right, 1, comm, requests);
  MPI_Irecv(out, 2, MPI_INT, left, 1, comm, requests + 1);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  record_class(MPI_Waitall(2, requests, statuses));
  record_class(statuses[1].MPI_ERROR);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
  MPI_Error_string(MPI_ERR_RANK, text, &length);
  EXPECT(strstr(text, "rank") != NULL && length == (int)strlen(text));
  MPI_Comm_free(&comm);
}

void test_info(void) {
  char text[MPI_MAX_INFO_KEY];
  int found[5], room = 3;
  MPI_Info info, copy;
  MPI_Info_create(&info);
  MPI_Info_set(info, "first", "old");
  MPI_Info_set(info, "second", "a longer value");
  MPI_Info_set(info, "third", "3");
  MPI_Info_set(info, "first", "new");
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(info, "first");
  MPI_Info_get_nkeys(info, found);
  MPI_Info_get_nthkey(info, 0, text);
  RECORD_TEXT(text);
  MPI_Info_get(copy, "first", 9, text, found + 1);
  RECORD_TEXT(text);
  MPI_Info_get_string(copy, "second", &room, text, found + 2);
  RECORD_TEXT(text);
  RECORD(room);
  MPI_Info_get_valuelen(copy, "second", found + 3, found + 4);
  RECORD_ALL(found, 5);
  MPI_Info_get(info, "first", 9, text, found);
  RECORD(found[0]);
  MPI_Info_free(&info);
  MPI_Info_free(&copy);
}

static int copy_plus_one(MPI_Comm comm, int key, void* state, void* value, void* copy, int* flag) {
  EXPECT(comm != MPI_COMM_NULL && key != MPI_KEYVAL_INVALID && state == &me);
  *(char**)copy = (char*)value + 1;
  *flag = 1;
  return MPI_SUCCESS;
}

static int record_deletion(MPI_Comm comm, int key, void* value, void* state) {
  EXPECT(comm != MPI_COMM_NULL && key != MPI_KEYVAL_INVALID && state == &me);
  RECORD(*(char*)value);
  return MPI_SUCCESS;
}

void test_attributes(void) {
  static char letters[] = "abcdef";
  char* value;
  int key, old_key, type_key, flag;
  MPI_Comm comm, copy;
  MPI_Datatype type;
  MPI_Comm_create_keyval(copy_plus_one, record_deletion, &key, &me);
  MPI_Keyval_create(MPI_NULL_COPY_FN, MPI_NULL_DELETE_FN, &old_key, NULL);
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm_set_attr(comm, key, letters);
  MPI_Comm_set_attr(comm, key, letters + 2);
  MPI_Attr_put(comm, old_key, letters);
  MPI_Comm_dup(comm, &copy);
  MPI_Comm_get_attr(copy, key, (void*)&value, &flag);
  RECORD(flag ? *value : 0);
  MPI_Attr_get(copy, old_key, (void*)&value, &flag);
  RECORD(flag);
  MPI_Attr_delete(comm, old_key);
  MPI_Keyval_free(&old_key);
  MPI_Comm_delete_attr(comm, key);
  MPI_Comm_free_keyval(&key);
  MPI_Comm_free(&copy);
  MPI_Comm_free(&comm);

  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &type_key, NULL);
  MPI_Type_set_attr(MPI_INT, type_key, letters + 4);
  MPI_Type_dup(MPI_INT, &type);
  MPI_Type_delete_attr(MPI_INT, type_key);
  MPI_Type_get_attr(type, type_key, (void*)&value, &flag);
  RECORD(flag ? *value : 0);
  MPI_Type_free(&type);
  MPI_Type_free_keyval(&type_key);
  EXPECT(key == MPI_KEYVAL_INVALID && type_key == MPI_KEYVAL_INVALID);
}

/* At least one of the world's ranks, in any order. */
static int draw_ranks(int* list) {
  for (int i = 0; i < ranks; ++i) {
    const int place = draw(i + 1);
    list[i] = i;
    list[i] = list[place];
    list[place] = i;
  }
  return 1 + draw(ranks);
}

static MPI_Group draw_group(void) {
  int list[most_ranks], range[1][3] = {{ranks - 1, draw(ranks), 0}};
  range[0][2] = -1 - draw(2);
  const int count = draw_ranks(list), way = draw(4);
  MPI_Group all, made;
  MPI_Comm_group(WORLD, &all);
  if (way == 0) MPI_Group_incl(all, count, list, &made);
  if (way == 1) MPI_Group_excl(all, count - 1, list, &made);
  if (way == 2) MPI_Group_range_incl(all, 1, range, &made);
  if (way == 3) MPI_Group_range_excl(all, 1, range, &made);
  MPI_Group_free(&all);
  return made;
}

/* It frees the group. */
static void record_group(MPI_Group group) {
  int list[most_ranks], members[most_ranks], found[3];
  MPI_Group all;
  MPI_Comm_group(WORLD, &all);
  for (int i = 0; i < ranks; ++i) list[i] = i;
  MPI_Group_translate_ranks(all, ranks, list, group, members);
  MPI_Group_size(group, found);
  MPI_Group_rank(group, found + 1);
  MPI_Group_compare(all, group, found + 2);
  RECORD_ALL(members, ranks);
  RECORD_ALL(found, 3);
  EXPECT(SURVIVES(Group, group));
  MPI_Group_free(&all);
  MPI_Group_free(&group);
}

void test_groups(void) {
  MPI_Group one = draw_group(), other = draw_group(), made;
  MPI_Group_union(one, other, &made);
  record_group(made);
  MPI_Group_intersection(one, other, &made);
  record_group(made);
  MPI_Group_difference(one, other, &made);
  record_group(made);
  record_group(one);
  record_group(other);
}

/* It frees the communicator. */
static void record_communicator(MPI_Comm comm) {
  int found[3];
  MPI_Group group;
  RECORD(comm == MPI_COMM_NULL);
  if (comm == MPI_COMM_NULL) return;
  MPI_Comm_compare(comm, WORLD, found);
  MPI_Comm_test_inter(comm, found + 1);
  MPI_Scan(numbers(1), found + 2, 1, MPI_INT, MPI_SUM, comm);
  RECORD_ALL(found, 3);
  MPI_Comm_group(comm, &group);
  record_group(group);
  EXPECT(SURVIVES(Comm, comm));
  MPI_Comm_free(&comm);
}

void test_communicators(void) {
  char name[MPI_MAX_OBJECT_NAME];
  int rank, length;
  MPI_Group group = draw_group();
  MPI_Comm parent, made;
  MPI_Request request;
  MPI_Info info;
  MPI_Comm_idup(WORLD, &parent, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_create(parent, group, &made);
  record_communicator(made);
  MPI_Group_rank(group, &rank);
  if (rank != MPI_UNDEFINED) {
    MPI_Comm_create_group(parent, group, 5, &made);
    record_communicator(made);
  }
  MPI_Group_free(&group);
  const int colour = *numbers(0) % 2;
  MPI_Comm_split(parent, colour < 0 ? MPI_UNDEFINED : colour, *numbers(0), &made);
  record_communicator(made);
  MPI_Comm_get_info(parent, &info);
  MPI_Comm_set_info(parent, info);
  MPI_Comm_dup_with_info(MPI_COMM_SELF, info, &made);
  record_communicator(made);
  MPI_Info_free(&info);
  MPI_Comm_get_name(WORLD, name, &length);
  RECORD_ALL(name, length);
  MPI_Comm_set_name(parent, "the parent");
  MPI_Comm_get_name(parent, name, &length);
  RECORD_TEXT(name);
  record_communicator(parent);
}
