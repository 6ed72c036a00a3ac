/* The functions that work, without the prefix MPI_. mpi.h declares each row. */
/* clang-format off */

/* The environment. */
TILECAST_MPI(Init, (int* argc, char*** argv))
TILECAST_MPI(Init_thread, (int* argc, char*** argv, int required, int* provided))
TILECAST_MPI(Finalize, (void))
TILECAST_MPI(Abort, (MPI_Comm comm, int code))
TILECAST_MPI(Initialized, (int* flag))
TILECAST_MPI(Finalized, (int* flag))
TILECAST_MPI(Query_thread, (int* level))
TILECAST_MPI(Is_thread_main, (int* flag))
TILECAST_MPI(Get_version, (int* major, int* minor))
TILECAST_MPI(Abi_get_version, (int* major, int* minor))
TILECAST_MPI(Get_library_version, (char* text, int* length))
TILECAST_MPI(Get_processor_name, (char* name, int* length))
TILECAST_MPI_RETURNING(double, Wtime, (void))
TILECAST_MPI_RETURNING(double, Wtick, (void))
TILECAST_MPI(Pcontrol, (const int level, ...))

/* Errors. */
TILECAST_MPI(Errhandler_free, (MPI_Errhandler* handler))
TILECAST_MPI(Error_class, (int code, int* result))
TILECAST_MPI(Error_string, (int code, char* text, int* length))

/* Sends, receives and probes. */
TILECAST_MPI(Send, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm))
TILECAST_MPI(Isend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Send_init, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Rsend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm))
TILECAST_MPI(Irsend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Rsend_init, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Ssend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm))
TILECAST_MPI(Issend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Ssend_init, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Bsend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm))
TILECAST_MPI(Ibsend, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Bsend_init, (const void* buffer, int count, MPI_Datatype type, int to, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Recv, (void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
    MPI_Status* status))
TILECAST_MPI(Irecv, (void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
    MPI_Request* request))
TILECAST_MPI(Recv_init, (void* buffer, int count, MPI_Datatype type, int from, int tag,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Sendrecv, (const void* input, int in_count, MPI_Datatype in_type, int to, int to_tag,
    void* output, int out_count, MPI_Datatype out_type, int from, int from_tag, MPI_Comm comm,
    MPI_Status* status))
TILECAST_MPI(Sendrecv_replace, (void* buffer, int count, MPI_Datatype type, int to, int to_tag,
    int from, int from_tag, MPI_Comm comm, MPI_Status* status))
TILECAST_MPI(Probe, (int from, int tag, MPI_Comm comm, MPI_Status* status))
TILECAST_MPI(Iprobe, (int from, int tag, MPI_Comm comm, int* flag, MPI_Status* status))
TILECAST_MPI(Mprobe, (int from, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status))
TILECAST_MPI(Improbe, (int from, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
    MPI_Status* status))
TILECAST_MPI(Mrecv, (void* buffer, int count, MPI_Datatype type, MPI_Message* message,
    MPI_Status* status))
TILECAST_MPI(Imrecv, (void* buffer, int count, MPI_Datatype type, MPI_Message* message,
    MPI_Request* request))
TILECAST_MPI(Buffer_attach, (void* first, int size))
TILECAST_MPI(Buffer_detach, (void* address, int* size))

/* Requests and statuses. */
TILECAST_MPI(Wait, (MPI_Request* request, MPI_Status* status))
TILECAST_MPI(Test, (MPI_Request* request, int* flag, MPI_Status* status))
TILECAST_MPI(Request_get_status, (MPI_Request request, int* flag, MPI_Status* status))
TILECAST_MPI(Waitany, (int count, MPI_Request requests[], int* index, MPI_Status* status))
TILECAST_MPI(Testany, (int count, MPI_Request requests[], int* index, int* flag,
    MPI_Status* status))
TILECAST_MPI(Waitsome, (int count, MPI_Request requests[], int* done, int indices[],
    MPI_Status* statuses))
TILECAST_MPI(Testsome, (int count, MPI_Request requests[], int* done, int indices[],
    MPI_Status* statuses))
TILECAST_MPI(Waitall, (int count, MPI_Request requests[], MPI_Status* statuses))
TILECAST_MPI(Testall, (int count, MPI_Request requests[], int* flag, MPI_Status* statuses))
TILECAST_MPI(Start, (MPI_Request* request))
TILECAST_MPI(Startall, (int count, MPI_Request requests[]))
TILECAST_MPI(Cancel, (MPI_Request* request))
TILECAST_MPI(Request_free, (MPI_Request* request))
TILECAST_MPI(Get_count, (const MPI_Status* status, MPI_Datatype type, int* count))
TILECAST_MPI(Get_elements, (const MPI_Status* status, MPI_Datatype type, int* count))
TILECAST_MPI(Get_elements_x, (const MPI_Status* status, MPI_Datatype type, MPI_Count* count))
TILECAST_MPI(Test_cancelled, (const MPI_Status* status, int* flag))

/* Making datatypes. */
TILECAST_MPI(Type_contiguous, (int count, MPI_Datatype type, MPI_Datatype* made))
TILECAST_MPI(Type_vector, (int count, int length, int stride, MPI_Datatype type,
    MPI_Datatype* made))
TILECAST_MPI(Type_create_hvector, (int count, int length, MPI_Aint stride, MPI_Datatype type,
    MPI_Datatype* made))
TILECAST_MPI(Type_indexed, (int count, const int lengths[], const int indices[], MPI_Datatype type,
    MPI_Datatype* made))
TILECAST_MPI(Type_create_hindexed, (int count, const int lengths[], const MPI_Aint addresses[],
    MPI_Datatype type, MPI_Datatype* made))
TILECAST_MPI(Type_create_indexed_block, (int count, int length, const int indices[],
    MPI_Datatype type, MPI_Datatype* made))
TILECAST_MPI(Type_create_hindexed_block, (int count, int length, const MPI_Aint addresses[],
    MPI_Datatype type, MPI_Datatype* made))
TILECAST_MPI(Type_create_struct, (int count, const int lengths[], const MPI_Aint addresses[],
    const MPI_Datatype types[], MPI_Datatype* made))
TILECAST_MPI(Type_create_subarray, (int dimensions, const int sizes[], const int lengths[],
    const int starts[], int order, MPI_Datatype type, MPI_Datatype* made))
TILECAST_MPI(Type_create_resized, (MPI_Datatype type, MPI_Aint lower_bound, MPI_Aint extent,
    MPI_Datatype* made))
TILECAST_MPI(Type_dup, (MPI_Datatype type, MPI_Datatype* made))
TILECAST_MPI(Type_commit, (MPI_Datatype* type))
TILECAST_MPI(Type_free, (MPI_Datatype* type))

/* Using datatypes. */
TILECAST_MPI(Type_size, (MPI_Datatype type, int* size))
TILECAST_MPI(Type_size_x, (MPI_Datatype type, MPI_Count* size))
TILECAST_MPI(Type_get_extent, (MPI_Datatype type, MPI_Aint* lower_bound, MPI_Aint* extent))
TILECAST_MPI(Type_get_extent_x, (MPI_Datatype type, MPI_Count* lower_bound, MPI_Count* extent))
TILECAST_MPI(Type_get_true_extent, (MPI_Datatype type, MPI_Aint* lower_bound, MPI_Aint* extent))
TILECAST_MPI(Type_get_true_extent_x, (MPI_Datatype type, MPI_Count* lower_bound, MPI_Count* extent))
TILECAST_MPI(Type_get_envelope, (MPI_Datatype type, int* integers, int* addresses, int* types,
    int* combiner))
TILECAST_MPI(Type_get_contents, (MPI_Datatype type, int integer_room, int address_room,
    int type_room, int integers[], MPI_Aint addresses[], MPI_Datatype types[]))
TILECAST_MPI(Type_match_size, (int type_class, int size, MPI_Datatype* type))
TILECAST_MPI(Type_set_name, (MPI_Datatype type, const char* name))
TILECAST_MPI(Type_get_name, (MPI_Datatype type, char* name, int* length))
TILECAST_MPI(Type_create_keyval, (MPI_Type_copy_attr_function* on_copy,
    MPI_Type_delete_attr_function* on_delete, int* key, void* state))
TILECAST_MPI(Type_free_keyval, (int* key))
TILECAST_MPI(Type_set_attr, (MPI_Datatype type, int key, void* value))
TILECAST_MPI(Type_get_attr, (MPI_Datatype type, int key, void* value, int* flag))
TILECAST_MPI(Type_delete_attr, (MPI_Datatype type, int key))
TILECAST_MPI(Get_address, (const void* place, MPI_Aint* address))
TILECAST_MPI_RETURNING(MPI_Aint, Aint_add, (MPI_Aint address, MPI_Aint distance))
TILECAST_MPI_RETURNING(MPI_Aint, Aint_diff, (MPI_Aint address, MPI_Aint other))
TILECAST_MPI(Pack, (const void* buffer, int count, MPI_Datatype type, void* packed, int size,
    int* position, MPI_Comm comm))
TILECAST_MPI(Unpack, (const void* packed, int size, int* position, void* buffer, int count,
    MPI_Datatype type, MPI_Comm comm))
TILECAST_MPI(Pack_size, (int count, MPI_Datatype type, MPI_Comm comm, int* size))

/* Operators. */
TILECAST_MPI(Op_create, (MPI_User_function* function, int commutative, MPI_Op* made))
TILECAST_MPI(Op_free, (MPI_Op* op))
TILECAST_MPI(Op_commutative, (MPI_Op op, int* commutative))
TILECAST_MPI(Reduce_local, (const void* input, void* output, int count, MPI_Datatype type,
    MPI_Op op))

/* Collectives. */
TILECAST_MPI(Barrier, (MPI_Comm comm))
TILECAST_MPI(Ibarrier, (MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Bcast, (void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm))
TILECAST_MPI(Ibcast, (void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
    MPI_Request* request))
TILECAST_MPI(Gather, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, int root, MPI_Comm comm))
TILECAST_MPI(Igather, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Gatherv, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    const int out_counts[], const int out_displacements[], MPI_Datatype out_type, int root,
    MPI_Comm comm))
TILECAST_MPI(Igatherv, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    const int out_counts[], const int out_displacements[], MPI_Datatype out_type, int root,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Scatter, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, int root, MPI_Comm comm))
TILECAST_MPI(Iscatter, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Scatterv, (const void* input, const int in_counts[], const int in_displacements[],
    MPI_Datatype in_type, void* output, int out_count, MPI_Datatype out_type, int root,
    MPI_Comm comm))
TILECAST_MPI(Iscatterv, (const void* input, const int in_counts[], const int in_displacements[],
    MPI_Datatype in_type, void* output, int out_count, MPI_Datatype out_type, int root,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Allgather, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Iallgather, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Allgatherv, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    const int out_counts[], const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Iallgatherv, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    const int out_counts[], const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm,
    MPI_Request* request))
TILECAST_MPI(Alltoall, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Ialltoall, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Alltoallv, (const void* input, const int in_counts[], const int in_displacements[],
    MPI_Datatype in_type, void* output, const int out_counts[], const int out_displacements[],
    MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Ialltoallv, (const void* input, const int in_counts[], const int in_displacements[],
    MPI_Datatype in_type, void* output, const int out_counts[], const int out_displacements[],
    MPI_Datatype out_type, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Alltoallw, (const void* input, const int in_counts[], const int in_displacements[],
    const MPI_Datatype in_types[], void* output, const int out_counts[],
    const int out_displacements[], const MPI_Datatype out_types[], MPI_Comm comm))
TILECAST_MPI(Ialltoallw, (const void* input, const int in_counts[], const int in_displacements[],
    const MPI_Datatype in_types[], void* output, const int out_counts[],
    const int out_displacements[], const MPI_Datatype out_types[], MPI_Comm comm,
    MPI_Request* request))
TILECAST_MPI(Reduce, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    int root, MPI_Comm comm))
TILECAST_MPI(Ireduce, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    int root, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Allreduce, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    MPI_Comm comm))
TILECAST_MPI(Iallreduce, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Scan, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    MPI_Comm comm))
TILECAST_MPI(Iscan, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Exscan, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    MPI_Comm comm))
TILECAST_MPI(Iexscan, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Reduce_scatter_block, (const void* input, void* output, int count, MPI_Datatype type,
    MPI_Op op, MPI_Comm comm))
TILECAST_MPI(Ireduce_scatter_block, (const void* input, void* output, int count, MPI_Datatype type,
    MPI_Op op, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Reduce_scatter, (const void* input, void* output, const int counts[],
    MPI_Datatype type, MPI_Op op, MPI_Comm comm))
TILECAST_MPI(Ireduce_scatter, (const void* input, void* output, const int counts[],
    MPI_Datatype type, MPI_Op op, MPI_Comm comm, MPI_Request* request))

/* Groups. */
TILECAST_MPI(Group_size, (MPI_Group group, int* size))
TILECAST_MPI(Group_rank, (MPI_Group group, int* rank))
TILECAST_MPI(Group_translate_ranks, (MPI_Group from, int count, const int ranks[], MPI_Group to,
    int translated[]))
TILECAST_MPI(Group_compare, (MPI_Group one, MPI_Group other, int* result))
TILECAST_MPI(Group_union, (MPI_Group one, MPI_Group other, MPI_Group* made))
TILECAST_MPI(Group_intersection, (MPI_Group one, MPI_Group other, MPI_Group* made))
TILECAST_MPI(Group_difference, (MPI_Group one, MPI_Group other, MPI_Group* made))
TILECAST_MPI(Group_incl, (MPI_Group group, int count, const int ranks[], MPI_Group* made))
TILECAST_MPI(Group_excl, (MPI_Group group, int count, const int ranks[], MPI_Group* made))
TILECAST_MPI(Group_range_incl, (MPI_Group group, int count, int ranges[][3], MPI_Group* made))
TILECAST_MPI(Group_range_excl, (MPI_Group group, int count, int ranges[][3], MPI_Group* made))
TILECAST_MPI(Group_free, (MPI_Group* group))

/* Communicators. */
TILECAST_MPI(Comm_rank, (MPI_Comm comm, int* rank))
TILECAST_MPI(Comm_size, (MPI_Comm comm, int* size))
TILECAST_MPI(Comm_group, (MPI_Comm comm, MPI_Group* group))
TILECAST_MPI(Comm_compare, (MPI_Comm comm, MPI_Comm other, int* result))
TILECAST_MPI(Comm_test_inter, (MPI_Comm comm, int* flag))
TILECAST_MPI(Comm_get_parent, (MPI_Comm* parent))
TILECAST_MPI(Comm_dup, (MPI_Comm comm, MPI_Comm* made))
TILECAST_MPI(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* made))
TILECAST_MPI(Comm_idup, (MPI_Comm comm, MPI_Comm* made, MPI_Request* request))
TILECAST_MPI(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* made))
TILECAST_MPI(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made))
TILECAST_MPI(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* made))
TILECAST_MPI(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made))
TILECAST_MPI(Comm_free, (MPI_Comm* comm))
TILECAST_MPI(Comm_set_name, (MPI_Comm comm, const char* name))
TILECAST_MPI(Comm_get_name, (MPI_Comm comm, char* name, int* length))
TILECAST_MPI(Comm_set_info, (MPI_Comm comm, MPI_Info info))
TILECAST_MPI(Comm_get_info, (MPI_Comm comm, MPI_Info* info))
TILECAST_MPI(Comm_create_errhandler, (MPI_Comm_errhandler_function* function, MPI_Errhandler* made))
TILECAST_MPI(Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler handler))
TILECAST_MPI(Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler* handler))
TILECAST_MPI(Comm_call_errhandler, (MPI_Comm comm, int code))
TILECAST_MPI(Comm_create_keyval, (MPI_Comm_copy_attr_function* on_copy,
    MPI_Comm_delete_attr_function* on_delete, int* key, void* state))
TILECAST_MPI(Comm_free_keyval, (int* key))
TILECAST_MPI(Comm_set_attr, (MPI_Comm comm, int key, void* value))
TILECAST_MPI(Comm_get_attr, (MPI_Comm comm, int key, void* value, int* flag))
TILECAST_MPI(Comm_delete_attr, (MPI_Comm comm, int key))
TILECAST_MPI(Keyval_create, (MPI_Copy_function* on_copy, MPI_Delete_function* on_delete, int* key,
    void* state))
TILECAST_MPI(Keyval_free, (int* key))
TILECAST_MPI(Attr_put, (MPI_Comm comm, int key, void* value))
TILECAST_MPI(Attr_get, (MPI_Comm comm, int key, void* value, int* flag))
TILECAST_MPI(Attr_delete, (MPI_Comm comm, int key))

/* Topologies. */
TILECAST_MPI(Topo_test, (MPI_Comm comm, int* kind))
TILECAST_MPI(Dims_create, (int size, int dimensions, int extents[]))
TILECAST_MPI(Cart_create, (MPI_Comm comm, int dimensions, const int extents[], const int periods[],
    int reorder, MPI_Comm* made))
TILECAST_MPI(Cart_sub, (MPI_Comm comm, const int kept[], MPI_Comm* made))
TILECAST_MPI(Cartdim_get, (MPI_Comm comm, int* dimensions))
TILECAST_MPI(Cart_get, (MPI_Comm comm, int room, int extents[], int periods[], int coordinates[]))
TILECAST_MPI(Cart_coords, (MPI_Comm comm, int rank, int room, int coordinates[]))
TILECAST_MPI(Cart_rank, (MPI_Comm comm, const int coordinates[], int* rank))
TILECAST_MPI(Cart_shift, (MPI_Comm comm, int dimension, int distance, int* source,
    int* destination))
TILECAST_MPI(Dist_graph_create_adjacent, (MPI_Comm comm, int in_degree, const int sources[],
    const int in_weights[], int out_degree, const int destinations[], const int out_weights[],
    MPI_Info info, int reorder, MPI_Comm* made))
TILECAST_MPI(Dist_graph_neighbors_count, (MPI_Comm comm, int* in_degree, int* out_degree,
    int* weighted))
TILECAST_MPI(Dist_graph_neighbors, (MPI_Comm comm, int in_room, int sources[], int in_weights[],
    int out_room, int destinations[], int out_weights[]))

/* Collectives among neighbours. */
TILECAST_MPI(Neighbor_allgather, (const void* input, int in_count, MPI_Datatype in_type,
    void* output, int out_count, MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Ineighbor_allgather, (const void* input, int in_count, MPI_Datatype in_type,
    void* output, int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Neighbor_allgatherv, (const void* input, int in_count, MPI_Datatype in_type,
    void* output, const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
    MPI_Comm comm))
TILECAST_MPI(Ineighbor_allgatherv, (const void* input, int in_count, MPI_Datatype in_type,
    void* output, const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
    MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Neighbor_alltoall, (const void* input, int in_count, MPI_Datatype in_type,
    void* output, int out_count, MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Ineighbor_alltoall, (const void* input, int in_count, MPI_Datatype in_type,
    void* output, int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Neighbor_alltoallv, (const void* input, const int in_counts[],
    const int in_displacements[], MPI_Datatype in_type, void* output, const int out_counts[],
    const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm))
TILECAST_MPI(Ineighbor_alltoallv, (const void* input, const int in_counts[],
    const int in_displacements[], MPI_Datatype in_type, void* output, const int out_counts[],
    const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm, MPI_Request* request))
TILECAST_MPI(Neighbor_alltoallw, (const void* input, const int in_counts[],
    const MPI_Aint in_displacements[], const MPI_Datatype in_types[], void* output,
    const int out_counts[], const MPI_Aint out_displacements[], const MPI_Datatype out_types[],
    MPI_Comm comm))
TILECAST_MPI(Ineighbor_alltoallw, (const void* input, const int in_counts[],
    const MPI_Aint in_displacements[], const MPI_Datatype in_types[], void* output,
    const int out_counts[], const MPI_Aint out_displacements[], const MPI_Datatype out_types[],
    MPI_Comm comm, MPI_Request* request))

/* Hints. */
TILECAST_MPI(Info_create, (MPI_Info* info))
TILECAST_MPI(Info_dup, (MPI_Info info, MPI_Info* made))
TILECAST_MPI(Info_free, (MPI_Info* info))
TILECAST_MPI(Info_set, (MPI_Info info, const char* key, const char* value))
TILECAST_MPI(Info_delete, (MPI_Info info, const char* key))
TILECAST_MPI(Info_get, (MPI_Info info, const char* key, int length, char* value, int* flag))
TILECAST_MPI(Info_get_string, (MPI_Info info, const char* key, int* room, char* value, int* flag))
TILECAST_MPI(Info_get_valuelen, (MPI_Info info, const char* key, int* length, int* flag))
TILECAST_MPI(Info_get_nkeys, (MPI_Info info, int* count))
TILECAST_MPI(Info_get_nthkey, (MPI_Info info, int index, char* key))

/* Memory and windows. */
TILECAST_MPI(Alloc_mem, (MPI_Aint size, MPI_Info info, void* base))
TILECAST_MPI(Free_mem, (void* base))
TILECAST_MPI(Win_create, (void* base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
    MPI_Win* made))
TILECAST_MPI(Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base,
    MPI_Win* made))
TILECAST_MPI(Win_allocate_shared, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
    void* base, MPI_Win* made))
TILECAST_MPI(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win* made))
TILECAST_MPI(Win_free, (MPI_Win* win))
TILECAST_MPI(Win_shared_query, (MPI_Win win, int rank, MPI_Aint* size, int* unit, void* base))
TILECAST_MPI(Win_attach, (MPI_Win win, void* base, MPI_Aint size))
TILECAST_MPI(Win_detach, (MPI_Win win, const void* base))
TILECAST_MPI(Win_get_group, (MPI_Win win, MPI_Group* group))
TILECAST_MPI(Win_set_name, (MPI_Win win, const char* name))
TILECAST_MPI(Win_get_name, (MPI_Win win, char* name, int* length))
TILECAST_MPI(Win_set_info, (MPI_Win win, MPI_Info info))
TILECAST_MPI(Win_get_info, (MPI_Win win, MPI_Info* info))
TILECAST_MPI(Win_create_errhandler, (MPI_Win_errhandler_function* function, MPI_Errhandler* made))
TILECAST_MPI(Win_set_errhandler, (MPI_Win win, MPI_Errhandler handler))
TILECAST_MPI(Win_get_errhandler, (MPI_Win win, MPI_Errhandler* handler))
TILECAST_MPI(Win_call_errhandler, (MPI_Win win, int code))
TILECAST_MPI(Win_create_keyval, (MPI_Win_copy_attr_function* on_copy,
    MPI_Win_delete_attr_function* on_delete, int* key, void* state))
TILECAST_MPI(Win_free_keyval, (int* key))
TILECAST_MPI(Win_set_attr, (MPI_Win win, int key, void* value))
TILECAST_MPI(Win_get_attr, (MPI_Win win, int key, void* value, int* flag))
TILECAST_MPI(Win_delete_attr, (MPI_Win win, int key))

/* One-sided accesses. */
TILECAST_MPI(Put, (const void* input, int count, MPI_Datatype type, int rank, MPI_Aint displacement,
    int target_count, MPI_Datatype target_type, MPI_Win win))
TILECAST_MPI(Rput, (const void* input, int count, MPI_Datatype type, int rank,
    MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Win win,
    MPI_Request* request))
TILECAST_MPI(Get, (void* output, int count, MPI_Datatype type, int rank, MPI_Aint displacement,
    int target_count, MPI_Datatype target_type, MPI_Win win))
TILECAST_MPI(Rget, (void* output, int count, MPI_Datatype type, int rank, MPI_Aint displacement,
    int target_count, MPI_Datatype target_type, MPI_Win win, MPI_Request* request))
TILECAST_MPI(Accumulate, (const void* input, int count, MPI_Datatype type, int rank,
    MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Op op, MPI_Win win))
TILECAST_MPI(Raccumulate, (const void* input, int count, MPI_Datatype type, int rank,
    MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Op op, MPI_Win win,
    MPI_Request* request))
TILECAST_MPI(Get_accumulate, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, int rank, MPI_Aint displacement, int target_count,
    MPI_Datatype target_type, MPI_Op op, MPI_Win win))
TILECAST_MPI(Rget_accumulate, (const void* input, int in_count, MPI_Datatype in_type, void* output,
    int out_count, MPI_Datatype out_type, int rank, MPI_Aint displacement, int target_count,
    MPI_Datatype target_type, MPI_Op op, MPI_Win win, MPI_Request* request))
TILECAST_MPI(Fetch_and_op, (const void* input, void* output, MPI_Datatype type, int rank,
    MPI_Aint displacement, MPI_Op op, MPI_Win win))
TILECAST_MPI(Compare_and_swap, (const void* input, const void* expected, void* output,
    MPI_Datatype type, int rank, MPI_Aint displacement, MPI_Win win))

/* Epochs. */
TILECAST_MPI(Win_fence, (int assertions, MPI_Win win))
TILECAST_MPI(Win_post, (MPI_Group group, int assertions, MPI_Win win))
TILECAST_MPI(Win_start, (MPI_Group group, int assertions, MPI_Win win))
TILECAST_MPI(Win_complete, (MPI_Win win))
TILECAST_MPI(Win_wait, (MPI_Win win))
TILECAST_MPI(Win_test, (MPI_Win win, int* flag))
TILECAST_MPI(Win_lock, (int type, int rank, int assertions, MPI_Win win))
TILECAST_MPI(Win_unlock, (int rank, MPI_Win win))
TILECAST_MPI(Win_lock_all, (int assertions, MPI_Win win))
TILECAST_MPI(Win_unlock_all, (MPI_Win win))
TILECAST_MPI(Win_flush, (int rank, MPI_Win win))
TILECAST_MPI(Win_flush_all, (MPI_Win win))
TILECAST_MPI(Win_flush_local, (int rank, MPI_Win win))
TILECAST_MPI(Win_flush_local_all, (MPI_Win win))
TILECAST_MPI(Win_sync, (MPI_Win win))

/* Handles as integers. */
TILECAST_MPI(Comm_toint, (MPI_Comm handle))
TILECAST_MPI_RETURNING(MPI_Comm, Comm_fromint, (int integer))
TILECAST_MPI(Errhandler_toint, (MPI_Errhandler handle))
TILECAST_MPI_RETURNING(MPI_Errhandler, Errhandler_fromint, (int integer))
TILECAST_MPI(File_toint, (MPI_File handle))
TILECAST_MPI_RETURNING(MPI_File, File_fromint, (int integer))
TILECAST_MPI(Group_toint, (MPI_Group handle))
TILECAST_MPI_RETURNING(MPI_Group, Group_fromint, (int integer))
TILECAST_MPI(Info_toint, (MPI_Info handle))
TILECAST_MPI_RETURNING(MPI_Info, Info_fromint, (int integer))
TILECAST_MPI(Message_toint, (MPI_Message handle))
TILECAST_MPI_RETURNING(MPI_Message, Message_fromint, (int integer))
TILECAST_MPI(Op_toint, (MPI_Op handle))
TILECAST_MPI_RETURNING(MPI_Op, Op_fromint, (int integer))
TILECAST_MPI(Request_toint, (MPI_Request handle))
TILECAST_MPI_RETURNING(MPI_Request, Request_fromint, (int integer))
TILECAST_MPI(Session_toint, (MPI_Session handle))
TILECAST_MPI_RETURNING(MPI_Session, Session_fromint, (int integer))
TILECAST_MPI(Type_toint, (MPI_Datatype handle))
TILECAST_MPI_RETURNING(MPI_Datatype, Type_fromint, (int integer))
TILECAST_MPI(Win_toint, (MPI_Win handle))
TILECAST_MPI_RETURNING(MPI_Win, Win_fromint, (int integer))

/* Names that MPI 3 removed. */
TILECAST_MPI(Address, (void* place, MPI_Aint* address))
TILECAST_MPI(Errhandler_create, (MPI_Comm_errhandler_function* function, MPI_Errhandler* handler))
TILECAST_MPI(Errhandler_get, (MPI_Comm comm, MPI_Errhandler* handler))
TILECAST_MPI(Errhandler_set, (MPI_Comm comm, MPI_Errhandler handler))
TILECAST_MPI(Type_extent, (MPI_Datatype type, MPI_Aint* extent))
TILECAST_MPI(Type_hindexed, (int count, int* lengths, MPI_Aint* displacements, MPI_Datatype type,
    MPI_Datatype* made))
TILECAST_MPI(Type_hvector, (int count, int length, MPI_Aint stride, MPI_Datatype type,
    MPI_Datatype* made))
TILECAST_MPI(Type_lb, (MPI_Datatype type, MPI_Aint* lower_bound))
TILECAST_MPI(Type_struct, (int count, int* lengths, MPI_Aint* displacements, MPI_Datatype* types,
    MPI_Datatype* made))
TILECAST_MPI(Type_ub, (MPI_Datatype type, MPI_Aint* upper_bound))
