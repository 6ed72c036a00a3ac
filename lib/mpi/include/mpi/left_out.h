/* The functions that are left out, without the prefix MPI_. mpi.h declares each row, and the
   library defines it to raise MPI_ERR_UNSUPPORTED_OPERATION, on `comm` or `win` if it has one. */
/* clang-format off */

/* Files. */
TILECAST_MPI_LEFT_OUT(File_call_errhandler, (MPI_File, int))
TILECAST_MPI_LEFT_OUT(File_close, (MPI_File*))
TILECAST_MPI_LEFT_OUT(File_create_errhandler, (MPI_File_errhandler_function*, MPI_Errhandler*))
TILECAST_MPI_LEFT_OUT(File_delete, (const char*, MPI_Info))
TILECAST_MPI_LEFT_OUT(File_get_amode, (MPI_File, int*))
TILECAST_MPI_LEFT_OUT(File_get_atomicity, (MPI_File, int*))
TILECAST_MPI_LEFT_OUT(File_get_byte_offset, (MPI_File, MPI_Offset, MPI_Offset*))
TILECAST_MPI_LEFT_OUT(File_get_errhandler, (MPI_File, MPI_Errhandler*))
TILECAST_MPI_LEFT_OUT(File_get_group, (MPI_File, MPI_Group*))
TILECAST_MPI_LEFT_OUT(File_get_info, (MPI_File, MPI_Info*))
TILECAST_MPI_LEFT_OUT(File_get_position, (MPI_File, MPI_Offset*))
TILECAST_MPI_LEFT_OUT(File_get_position_shared, (MPI_File, MPI_Offset*))
TILECAST_MPI_LEFT_OUT(File_get_size, (MPI_File, MPI_Offset*))
TILECAST_MPI_LEFT_OUT(File_get_type_extent, (MPI_File, MPI_Datatype, MPI_Aint*))
TILECAST_MPI_LEFT_OUT(File_get_type_extent_c, (MPI_File, MPI_Datatype, MPI_Count*))
TILECAST_MPI_LEFT_OUT(File_get_view, (MPI_File, MPI_Offset*, MPI_Datatype*, MPI_Datatype*, char*))
TILECAST_MPI_LEFT_OUT(File_iread, (MPI_File, void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_all, (MPI_File, void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_all_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_at, (MPI_File, MPI_Offset, void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_at_c, (MPI_File, MPI_Offset, void*, MPI_Count, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_at_all, (MPI_File, MPI_Offset, void*, int, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_at_all_c, (MPI_File, MPI_Offset, void*, MPI_Count, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_shared, (MPI_File, void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iread_shared_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite, (MPI_File, const void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_c, (MPI_File, const void*, MPI_Count, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_all, (MPI_File, const void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_all_c, (MPI_File, const void*, MPI_Count, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_at, (MPI_File, MPI_Offset, const void*, int, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_at_c, (MPI_File, MPI_Offset, const void*, MPI_Count, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_at_all, (MPI_File, MPI_Offset, const void*, int, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_at_all_c, (MPI_File, MPI_Offset, const void*, MPI_Count,
    MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_shared, (MPI_File, const void*, int, MPI_Datatype, MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_iwrite_shared_c, (MPI_File, const void*, MPI_Count, MPI_Datatype,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(File_open, (MPI_Comm comm, const char*, int, MPI_Info, MPI_File*))
TILECAST_MPI_LEFT_OUT(File_preallocate, (MPI_File, MPI_Offset))
TILECAST_MPI_LEFT_OUT(File_read, (MPI_File, void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_all, (MPI_File, void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_all_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_all_begin, (MPI_File, void*, int, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_read_all_begin_c, (MPI_File, void*, MPI_Count, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_read_all_end, (MPI_File, void*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_at, (MPI_File, MPI_Offset, void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_at_c, (MPI_File, MPI_Offset, void*, MPI_Count, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_at_all, (MPI_File, MPI_Offset, void*, int, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_at_all_c, (MPI_File, MPI_Offset, void*, MPI_Count, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_at_all_begin, (MPI_File, MPI_Offset, void*, int, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_read_at_all_begin_c, (MPI_File, MPI_Offset, void*, MPI_Count,
    MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_read_at_all_end, (MPI_File, void*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_ordered, (MPI_File, void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_ordered_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_ordered_begin, (MPI_File, void*, int, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_read_ordered_begin_c, (MPI_File, void*, MPI_Count, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_read_ordered_end, (MPI_File, void*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_shared, (MPI_File, void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_read_shared_c, (MPI_File, void*, MPI_Count, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_seek, (MPI_File, MPI_Offset, int))
TILECAST_MPI_LEFT_OUT(File_seek_shared, (MPI_File, MPI_Offset, int))
TILECAST_MPI_LEFT_OUT(File_set_atomicity, (MPI_File, int))
TILECAST_MPI_LEFT_OUT(File_set_errhandler, (MPI_File, MPI_Errhandler))
TILECAST_MPI_LEFT_OUT(File_set_info, (MPI_File, MPI_Info))
TILECAST_MPI_LEFT_OUT(File_set_size, (MPI_File, MPI_Offset))
TILECAST_MPI_LEFT_OUT(File_set_view, (MPI_File, MPI_Offset, MPI_Datatype, MPI_Datatype, const char*,
    MPI_Info))
TILECAST_MPI_LEFT_OUT(File_sync, (MPI_File))
TILECAST_MPI_LEFT_OUT(File_write, (MPI_File, const void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_c, (MPI_File, const void*, MPI_Count, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_all, (MPI_File, const void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_all_c, (MPI_File, const void*, MPI_Count, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_all_begin, (MPI_File, const void*, int, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_write_all_begin_c, (MPI_File, const void*, MPI_Count, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_write_all_end, (MPI_File, const void*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_at, (MPI_File, MPI_Offset, const void*, int, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_at_c, (MPI_File, MPI_Offset, const void*, MPI_Count, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_at_all, (MPI_File, MPI_Offset, const void*, int, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_at_all_c, (MPI_File, MPI_Offset, const void*, MPI_Count,
    MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_at_all_begin, (MPI_File, MPI_Offset, const void*, int,
    MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_write_at_all_begin_c, (MPI_File, MPI_Offset, const void*, MPI_Count,
    MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_write_at_all_end, (MPI_File, const void*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_ordered, (MPI_File, const void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_ordered_c, (MPI_File, const void*, MPI_Count, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_ordered_begin, (MPI_File, const void*, int, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_write_ordered_begin_c, (MPI_File, const void*, MPI_Count, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(File_write_ordered_end, (MPI_File, const void*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_shared, (MPI_File, const void*, int, MPI_Datatype, MPI_Status*))
TILECAST_MPI_LEFT_OUT(File_write_shared_c, (MPI_File, const void*, MPI_Count, MPI_Datatype,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(Register_datarep, (const char*, MPI_Datarep_conversion_function*,
    MPI_Datarep_conversion_function*, MPI_Datarep_extent_function*, void*))
TILECAST_MPI_LEFT_OUT(Register_datarep_c, (const char*, MPI_Datarep_conversion_function_c*,
    MPI_Datarep_conversion_function_c*, MPI_Datarep_extent_function*, void*))

/* The tools interface. */
TILECAST_MPI_LEFT_OUT(T_category_changed, (int*))
TILECAST_MPI_LEFT_OUT(T_category_get_categories, (int, int, int*))
TILECAST_MPI_LEFT_OUT(T_category_get_cvars, (int, int, int*))
TILECAST_MPI_LEFT_OUT(T_category_get_events, (int, int, int*))
TILECAST_MPI_LEFT_OUT(T_category_get_index, (const char*, int*))
TILECAST_MPI_LEFT_OUT(T_category_get_info, (int, char*, int*, char*, int*, int*, int*, int*))
TILECAST_MPI_LEFT_OUT(T_category_get_num, (int*))
TILECAST_MPI_LEFT_OUT(T_category_get_num_events, (int, int*))
TILECAST_MPI_LEFT_OUT(T_category_get_pvars, (int, int, int*))
TILECAST_MPI_LEFT_OUT(T_cvar_get_index, (const char*, int*))
TILECAST_MPI_LEFT_OUT(T_cvar_get_info, (int, char*, int*, int*, MPI_Datatype*, MPI_T_enum*, char*,
    int*, int*, int*))
TILECAST_MPI_LEFT_OUT(T_cvar_get_num, (int*))
TILECAST_MPI_LEFT_OUT(T_cvar_handle_alloc, (int, void*, MPI_T_cvar_handle*, int*))
TILECAST_MPI_LEFT_OUT(T_cvar_handle_free, (MPI_T_cvar_handle*))
TILECAST_MPI_LEFT_OUT(T_cvar_read, (MPI_T_cvar_handle, void*))
TILECAST_MPI_LEFT_OUT(T_cvar_write, (MPI_T_cvar_handle, const void*))
TILECAST_MPI_LEFT_OUT(T_enum_get_info, (MPI_T_enum, int*, char*, int*))
TILECAST_MPI_LEFT_OUT(T_enum_get_item, (MPI_T_enum, int, int*, char*, int*))
TILECAST_MPI_LEFT_OUT(T_event_callback_get_info, (MPI_T_event_registration, MPI_T_cb_safety,
    MPI_Info*))
TILECAST_MPI_LEFT_OUT(T_event_callback_set_info, (MPI_T_event_registration, MPI_T_cb_safety,
    MPI_Info))
TILECAST_MPI_LEFT_OUT(T_event_copy, (MPI_T_event_instance, void*))
TILECAST_MPI_LEFT_OUT(T_event_get_index, (const char*, int*))
TILECAST_MPI_LEFT_OUT(T_event_get_info, (int, char*, int*, int*, MPI_Datatype*, MPI_Aint*, int*,
    MPI_T_enum*, MPI_Info*, char*, int*, int*))
TILECAST_MPI_LEFT_OUT(T_event_get_num, (int*))
TILECAST_MPI_LEFT_OUT(T_event_get_source, (MPI_T_event_instance, int*))
TILECAST_MPI_LEFT_OUT(T_event_get_timestamp, (MPI_T_event_instance, MPI_Count*))
TILECAST_MPI_LEFT_OUT(T_event_handle_alloc, (int, void*, MPI_Info, MPI_T_event_registration*))
TILECAST_MPI_LEFT_OUT(T_event_handle_free, (MPI_T_event_registration, void*,
    MPI_T_event_free_cb_function))
TILECAST_MPI_LEFT_OUT(T_event_handle_get_info, (MPI_T_event_registration, MPI_Info*))
TILECAST_MPI_LEFT_OUT(T_event_handle_set_info, (MPI_T_event_registration, MPI_Info))
TILECAST_MPI_LEFT_OUT(T_event_read, (MPI_T_event_instance, int, void*))
TILECAST_MPI_LEFT_OUT(T_event_register_callback, (MPI_T_event_registration, MPI_T_cb_safety,
    MPI_Info, void*, MPI_T_event_cb_function))
TILECAST_MPI_LEFT_OUT(T_event_set_dropped_handler, (MPI_T_event_registration,
    MPI_T_event_dropped_cb_function))
TILECAST_MPI_LEFT_OUT(T_finalize, (void))
TILECAST_MPI_LEFT_OUT(T_init_thread, (int, int*))
TILECAST_MPI_LEFT_OUT(T_pvar_get_index, (const char*, int, int*))
TILECAST_MPI_LEFT_OUT(T_pvar_get_info, (int, char*, int*, int*, int*, MPI_Datatype*, MPI_T_enum*,
    char*, int*, int*, int*, int*, int*))
TILECAST_MPI_LEFT_OUT(T_pvar_get_num, (int*))
TILECAST_MPI_LEFT_OUT(T_pvar_handle_alloc, (MPI_T_pvar_session, int, void*, MPI_T_pvar_handle*,
    int*))
TILECAST_MPI_LEFT_OUT(T_pvar_handle_free, (MPI_T_pvar_session, MPI_T_pvar_handle*))
TILECAST_MPI_LEFT_OUT(T_pvar_read, (MPI_T_pvar_session, MPI_T_pvar_handle, void*))
TILECAST_MPI_LEFT_OUT(T_pvar_readreset, (MPI_T_pvar_session, MPI_T_pvar_handle, void*))
TILECAST_MPI_LEFT_OUT(T_pvar_reset, (MPI_T_pvar_session, MPI_T_pvar_handle))
TILECAST_MPI_LEFT_OUT(T_pvar_session_create, (MPI_T_pvar_session*))
TILECAST_MPI_LEFT_OUT(T_pvar_session_free, (MPI_T_pvar_session*))
TILECAST_MPI_LEFT_OUT(T_pvar_start, (MPI_T_pvar_session, MPI_T_pvar_handle))
TILECAST_MPI_LEFT_OUT(T_pvar_stop, (MPI_T_pvar_session, MPI_T_pvar_handle))
TILECAST_MPI_LEFT_OUT(T_pvar_write, (MPI_T_pvar_session, MPI_T_pvar_handle, const void*))
TILECAST_MPI_LEFT_OUT(T_source_get_info, (int, char*, int*, char*, int*, MPI_T_source_order*,
    MPI_Count*, MPI_Count*, MPI_Info*))
TILECAST_MPI_LEFT_OUT(T_source_get_num, (int*))
TILECAST_MPI_LEFT_OUT(T_source_get_timestamp, (int, MPI_Count*))

/* Sessions. MPI_Session_init does not even link, since configure scripts take it as the sign of
   MPI 4. */
TILECAST_MPI_LEFT_OUT(Comm_create_from_group, (MPI_Group, const char*, MPI_Info, MPI_Errhandler,
    MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Group_from_session_pset, (MPI_Session, const char*, MPI_Group*))
TILECAST_MPI_LEFT_OUT(Intercomm_create_from_groups, (MPI_Group, int, MPI_Group, int, const char*,
    MPI_Info, MPI_Errhandler, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Session_attach_buffer, (MPI_Session, void*, int))
TILECAST_MPI_LEFT_OUT(Session_attach_buffer_c, (MPI_Session, void*, MPI_Count))
TILECAST_MPI_LEFT_OUT(Session_call_errhandler, (MPI_Session, int))
TILECAST_MPI_LEFT_OUT(Session_create_errhandler, (MPI_Session_errhandler_function*,
    MPI_Errhandler*))
TILECAST_MPI_LEFT_OUT(Session_detach_buffer, (MPI_Session, void*, int*))
TILECAST_MPI_LEFT_OUT(Session_detach_buffer_c, (MPI_Session, void*, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Session_finalize, (MPI_Session*))
TILECAST_MPI_LEFT_OUT(Session_flush_buffer, (MPI_Session))
TILECAST_MPI_LEFT_OUT(Session_get_errhandler, (MPI_Session, MPI_Errhandler*))
TILECAST_MPI_LEFT_OUT(Session_get_info, (MPI_Session, MPI_Info*))
TILECAST_MPI_LEFT_OUT(Session_get_nth_pset, (MPI_Session, MPI_Info, int, int*, char*))
TILECAST_MPI_LEFT_OUT(Session_get_num_psets, (MPI_Session, MPI_Info, int*))
TILECAST_MPI_LEFT_OUT(Session_get_pset_info, (MPI_Session, const char*, MPI_Info*))
TILECAST_MPI_LEFT_OUT(Session_iflush_buffer, (MPI_Session, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Session_set_errhandler, (MPI_Session, MPI_Errhandler))

/* Large counts. */
TILECAST_MPI_LEFT_OUT(Accumulate_c, (const void*, MPI_Count, MPI_Datatype, int, MPI_Aint, MPI_Count,
    MPI_Datatype, MPI_Op, MPI_Win win))
TILECAST_MPI_LEFT_OUT(Allgather_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Allgather_init_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Allgatherv_c, (const void*, MPI_Count, MPI_Datatype, void*, const MPI_Count*,
    const MPI_Aint*, MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Allgatherv_init_c, (const void*, MPI_Count, MPI_Datatype, void*,
    const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Allreduce_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Allreduce_init_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Alltoall_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Alltoall_init_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Alltoallv_c, (const void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype,
    void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Alltoallv_init_c, (const void*, const MPI_Count*, const MPI_Aint*,
    MPI_Datatype, void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Info,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Alltoallw_c, (const void*, const MPI_Count*, const MPI_Aint*,
    const MPI_Datatype*, void*, const MPI_Count*, const MPI_Aint*, const MPI_Datatype*,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Alltoallw_init_c, (const void*, const MPI_Count*, const MPI_Aint*,
    const MPI_Datatype*, void*, const MPI_Count*, const MPI_Aint*, const MPI_Datatype*,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Bcast_c, (void*, MPI_Count, MPI_Datatype, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Bcast_init_c, (void*, MPI_Count, MPI_Datatype, int, MPI_Comm comm, MPI_Info,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Bsend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Bsend_init_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Buffer_attach_c, (void*, MPI_Count))
TILECAST_MPI_LEFT_OUT(Buffer_detach_c, (void*, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Comm_attach_buffer_c, (MPI_Comm comm, void*, MPI_Count))
TILECAST_MPI_LEFT_OUT(Comm_detach_buffer_c, (MPI_Comm comm, void*, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Exscan_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Exscan_init_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Gather_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Gather_init_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Gatherv_c, (const void*, MPI_Count, MPI_Datatype, void*, const MPI_Count*,
    const MPI_Aint*, MPI_Datatype, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Gatherv_init_c, (const void*, MPI_Count, MPI_Datatype, void*,
    const MPI_Count*, const MPI_Aint*, MPI_Datatype, int, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Get_c, (void*, MPI_Count, MPI_Datatype, int, MPI_Aint, MPI_Count,
    MPI_Datatype, MPI_Win win))
TILECAST_MPI_LEFT_OUT(Get_accumulate_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Aint, MPI_Count, MPI_Datatype, MPI_Op, MPI_Win win))
TILECAST_MPI_LEFT_OUT(Get_count_c, (const MPI_Status*, MPI_Datatype, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Get_elements_c, (const MPI_Status*, MPI_Datatype, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Iallgather_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Iallgatherv_c, (const void*, MPI_Count, MPI_Datatype, void*, const MPI_Count*,
    const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Iallreduce_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ialltoall_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ialltoallv_c, (const void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype,
    void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ialltoallw_c, (const void*, const MPI_Count*, const MPI_Aint*,
    const MPI_Datatype*, void*, const MPI_Count*, const MPI_Aint*, const MPI_Datatype*,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ibcast_c, (void*, MPI_Count, MPI_Datatype, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ibsend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Iexscan_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Igather_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Igatherv_c, (const void*, MPI_Count, MPI_Datatype, void*, const MPI_Count*,
    const MPI_Aint*, MPI_Datatype, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Imrecv_c, (void*, MPI_Count, MPI_Datatype, MPI_Message*, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ineighbor_allgather_c, (const void*, MPI_Count, MPI_Datatype, void*,
    MPI_Count, MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ineighbor_allgatherv_c, (const void*, MPI_Count, MPI_Datatype, void*,
    const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ineighbor_alltoall_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ineighbor_alltoallv_c, (const void*, const MPI_Count*, const MPI_Aint*,
    MPI_Datatype, void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ineighbor_alltoallw_c, (const void*, const MPI_Count*, const MPI_Aint*,
    const MPI_Datatype*, void*, const MPI_Count*, const MPI_Aint*, const MPI_Datatype*,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Irecv_c, (void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ireduce_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op, int,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ireduce_scatter_c, (const void*, void*, const MPI_Count*, MPI_Datatype,
    MPI_Op, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Ireduce_scatter_block_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Irsend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Iscan_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Iscatter_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Iscatterv_c, (const void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype,
    void*, MPI_Count, MPI_Datatype, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Isend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Isendrecv_c, (const void*, MPI_Count, MPI_Datatype, int, int, void*,
    MPI_Count, MPI_Datatype, int, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Isendrecv_replace_c, (void*, MPI_Count, MPI_Datatype, int, int, int, int,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Issend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Mrecv_c, (void*, MPI_Count, MPI_Datatype, MPI_Message*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(Neighbor_allgather_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Neighbor_allgather_init_c, (const void*, MPI_Count, MPI_Datatype, void*,
    MPI_Count, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_allgatherv_c, (const void*, MPI_Count, MPI_Datatype, void*,
    const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Neighbor_allgatherv_init_c, (const void*, MPI_Count, MPI_Datatype, void*,
    const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoall_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoall_init_c, (const void*, MPI_Count, MPI_Datatype, void*,
    MPI_Count, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoallv_c, (const void*, const MPI_Count*, const MPI_Aint*,
    MPI_Datatype, void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoallv_init_c, (const void*, const MPI_Count*, const MPI_Aint*,
    MPI_Datatype, void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype, MPI_Comm comm, MPI_Info,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoallw_c, (const void*, const MPI_Count*, const MPI_Aint*,
    const MPI_Datatype*, void*, const MPI_Count*, const MPI_Aint*, const MPI_Datatype*,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoallw_init_c, (const void*, const MPI_Count*, const MPI_Aint*,
    const MPI_Datatype*, void*, const MPI_Count*, const MPI_Aint*, const MPI_Datatype*,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Op_create_c, (MPI_User_function_c*, int, MPI_Op*))
TILECAST_MPI_LEFT_OUT(Pack_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count, MPI_Count*,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Pack_external_c, (const char*, const void*, MPI_Count, MPI_Datatype, void*,
    MPI_Count, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Pack_external_size_c, (const char*, MPI_Count, MPI_Datatype, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Pack_size_c, (MPI_Count, MPI_Datatype, MPI_Comm comm, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Put_c, (const void*, MPI_Count, MPI_Datatype, int, MPI_Aint, MPI_Count,
    MPI_Datatype, MPI_Win win))
TILECAST_MPI_LEFT_OUT(Raccumulate_c, (const void*, MPI_Count, MPI_Datatype, int, MPI_Aint,
    MPI_Count, MPI_Datatype, MPI_Op, MPI_Win win, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Recv_c, (void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Status*))
TILECAST_MPI_LEFT_OUT(Recv_init_c, (void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Reduce_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op, int,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Reduce_init_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op, int,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Reduce_local_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op))
TILECAST_MPI_LEFT_OUT(Reduce_scatter_c, (const void*, void*, const MPI_Count*, MPI_Datatype, MPI_Op,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Reduce_scatter_block_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Reduce_scatter_block_init_c, (const void*, void*, MPI_Count, MPI_Datatype,
    MPI_Op, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Reduce_scatter_init_c, (const void*, void*, const MPI_Count*, MPI_Datatype,
    MPI_Op, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Rget_c, (void*, MPI_Count, MPI_Datatype, int, MPI_Aint, MPI_Count,
    MPI_Datatype, MPI_Win win, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Rget_accumulate_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Aint, MPI_Count, MPI_Datatype, MPI_Op, MPI_Win win, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Rput_c, (const void*, MPI_Count, MPI_Datatype, int, MPI_Aint, MPI_Count,
    MPI_Datatype, MPI_Win win, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Rsend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Rsend_init_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Scan_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Scan_init_c, (const void*, void*, MPI_Count, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Scatter_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Scatter_init_c, (const void*, MPI_Count, MPI_Datatype, void*, MPI_Count,
    MPI_Datatype, int, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Scatterv_c, (const void*, const MPI_Count*, const MPI_Aint*, MPI_Datatype,
    void*, MPI_Count, MPI_Datatype, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Scatterv_init_c, (const void*, const MPI_Count*, const MPI_Aint*,
    MPI_Datatype, void*, MPI_Count, MPI_Datatype, int, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Send_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Send_init_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Sendrecv_c, (const void*, MPI_Count, MPI_Datatype, int, int, void*, MPI_Count,
    MPI_Datatype, int, int, MPI_Comm comm, MPI_Status*))
TILECAST_MPI_LEFT_OUT(Sendrecv_replace_c, (void*, MPI_Count, MPI_Datatype, int, int, int, int,
    MPI_Comm comm, MPI_Status*))
TILECAST_MPI_LEFT_OUT(Ssend_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Ssend_init_c, (const void*, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Status_set_elements_c, (MPI_Status*, MPI_Datatype, MPI_Count))
TILECAST_MPI_LEFT_OUT(Type_contiguous_c, (MPI_Count, MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_darray_c, (int, int, int, const MPI_Count*, const int*,
    const int*, const int*, int, MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_hindexed_c, (MPI_Count, const MPI_Count*, const MPI_Count*,
    MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_hindexed_block_c, (MPI_Count, MPI_Count, const MPI_Count*,
    MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_hvector_c, (MPI_Count, MPI_Count, MPI_Count, MPI_Datatype,
    MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_indexed_block_c, (MPI_Count, MPI_Count, const MPI_Count*,
    MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_resized_c, (MPI_Datatype, MPI_Count, MPI_Count, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_struct_c, (MPI_Count, const MPI_Count*, const MPI_Count*,
    const MPI_Datatype*, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_subarray_c, (int, const MPI_Count*, const MPI_Count*,
    const MPI_Count*, int, MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_get_contents_c, (MPI_Datatype, MPI_Count, MPI_Count, MPI_Count,
    MPI_Count, int*, MPI_Aint*, MPI_Count*, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_get_envelope_c, (MPI_Datatype, MPI_Count*, MPI_Count*, MPI_Count*,
    MPI_Count*, int*))
TILECAST_MPI_LEFT_OUT(Type_get_extent_c, (MPI_Datatype, MPI_Count*, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Type_get_true_extent_c, (MPI_Datatype, MPI_Count*, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Type_indexed_c, (MPI_Count, const MPI_Count*, const MPI_Count*, MPI_Datatype,
    MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_size_c, (MPI_Datatype, MPI_Count*))
TILECAST_MPI_LEFT_OUT(Type_vector_c, (MPI_Count, MPI_Count, MPI_Count, MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Unpack_c, (const void*, MPI_Count, MPI_Count*, void*, MPI_Count, MPI_Datatype,
    MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Unpack_external_c, (const char*, const void*, MPI_Count, MPI_Count*, void*,
    MPI_Count, MPI_Datatype))
TILECAST_MPI_LEFT_OUT(Win_allocate_c, (MPI_Aint, MPI_Aint, MPI_Info, MPI_Comm comm, void*,
    MPI_Win*))
TILECAST_MPI_LEFT_OUT(Win_allocate_shared_c, (MPI_Aint, MPI_Aint, MPI_Info, MPI_Comm comm, void*,
    MPI_Win*))
TILECAST_MPI_LEFT_OUT(Win_create_c, (void*, MPI_Aint, MPI_Aint, MPI_Info, MPI_Comm comm, MPI_Win*))
TILECAST_MPI_LEFT_OUT(Win_shared_query_c, (MPI_Win win, int, MPI_Aint*, MPI_Aint*, void*))

/* Persistent collectives, and partitioned messages. */
TILECAST_MPI_LEFT_OUT(Allgather_init, (const void*, int, MPI_Datatype, void*, int, MPI_Datatype,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Allgatherv_init, (const void*, int, MPI_Datatype, void*, const int*,
    const int*, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Allreduce_init, (const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm comm,
    MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Alltoall_init, (const void*, int, MPI_Datatype, void*, int, MPI_Datatype,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Alltoallv_init, (const void*, const int*, const int*, MPI_Datatype, void*,
    const int*, const int*, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Alltoallw_init, (const void*, const int*, const int*, const MPI_Datatype*,
    void*, const int*, const int*, const MPI_Datatype*, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Barrier_init, (MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Bcast_init, (void*, int, MPI_Datatype, int, MPI_Comm comm, MPI_Info,
    MPI_Request*))
TILECAST_MPI_LEFT_OUT(Exscan_init, (const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm comm,
    MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Gather_init, (const void*, int, MPI_Datatype, void*, int, MPI_Datatype, int,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Gatherv_init, (const void*, int, MPI_Datatype, void*, const int*, const int*,
    MPI_Datatype, int, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_allgather_init, (const void*, int, MPI_Datatype, void*, int,
    MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_allgatherv_init, (const void*, int, MPI_Datatype, void*, const int*,
    const int*, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoall_init, (const void*, int, MPI_Datatype, void*, int,
    MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoallv_init, (const void*, const int*, const int*, MPI_Datatype,
    void*, const int*, const int*, MPI_Datatype, MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Neighbor_alltoallw_init, (const void*, const int*, const MPI_Aint*,
    const MPI_Datatype*, void*, const int*, const MPI_Aint*, const MPI_Datatype*, MPI_Comm comm,
    MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Parrived, (MPI_Request, int, int*))
TILECAST_MPI_LEFT_OUT(Pready, (int, MPI_Request))
TILECAST_MPI_LEFT_OUT(Pready_list, (int, const int*, MPI_Request))
TILECAST_MPI_LEFT_OUT(Pready_range, (int, int, MPI_Request))
TILECAST_MPI_LEFT_OUT(Precv_init, (void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
    MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Psend_init, (const void*, int, MPI_Count, MPI_Datatype, int, int,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Reduce_init, (const void*, void*, int, MPI_Datatype, MPI_Op, int,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Reduce_scatter_block_init, (const void*, void*, int, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Reduce_scatter_init, (const void*, void*, const int*, MPI_Datatype, MPI_Op,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Scan_init, (const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm comm,
    MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Scatter_init, (const void*, int, MPI_Datatype, void*, int, MPI_Datatype, int,
    MPI_Comm comm, MPI_Info, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Scatterv_init, (const void*, const int*, const int*, MPI_Datatype, void*, int,
    MPI_Datatype, int, MPI_Comm comm, MPI_Info, MPI_Request*))

/* New processes, and ports. */
TILECAST_MPI_LEFT_OUT(Close_port, (const char*))
TILECAST_MPI_LEFT_OUT(Comm_accept, (const char*, MPI_Info, int, MPI_Comm comm, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Comm_connect, (const char*, MPI_Info, int, MPI_Comm comm, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Comm_disconnect, (MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Comm_join, (int, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Comm_spawn, (const char*, char**, int, MPI_Info, int, MPI_Comm comm,
    MPI_Comm*, int*))
TILECAST_MPI_LEFT_OUT(Comm_spawn_multiple, (int, char**, char***, const int*, const MPI_Info*, int,
    MPI_Comm comm, MPI_Comm*, int*))
TILECAST_MPI_LEFT_OUT(Lookup_name, (const char*, MPI_Info, char*))
TILECAST_MPI_LEFT_OUT(Open_port, (MPI_Info, char*))
TILECAST_MPI_LEFT_OUT(Publish_name, (const char*, MPI_Info, const char*))
TILECAST_MPI_LEFT_OUT(Unpublish_name, (const char*, MPI_Info, const char*))

/* Intercommunicators. */
TILECAST_MPI_LEFT_OUT(Comm_remote_group, (MPI_Comm comm, MPI_Group*))
TILECAST_MPI_LEFT_OUT(Comm_remote_size, (MPI_Comm comm, int*))
TILECAST_MPI_LEFT_OUT(Intercomm_create, (MPI_Comm comm, int, MPI_Comm, int, int, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Intercomm_merge, (MPI_Comm comm, int, MPI_Comm*))

/* Generalised requests, and changing a status. */
TILECAST_MPI_LEFT_OUT(Grequest_complete, (MPI_Request))
TILECAST_MPI_LEFT_OUT(Grequest_start, (MPI_Grequest_query_function*, MPI_Grequest_free_function*,
    MPI_Grequest_cancel_function*, void*, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Status_get_error, (const MPI_Status*, int*))
TILECAST_MPI_LEFT_OUT(Status_get_source, (const MPI_Status*, int*))
TILECAST_MPI_LEFT_OUT(Status_get_tag, (const MPI_Status*, int*))
TILECAST_MPI_LEFT_OUT(Status_set_cancelled, (MPI_Status*, int))
TILECAST_MPI_LEFT_OUT(Status_set_elements, (MPI_Status*, MPI_Datatype, int))
TILECAST_MPI_LEFT_OUT(Status_set_elements_x, (MPI_Status*, MPI_Datatype, MPI_Count))
TILECAST_MPI_LEFT_OUT(Status_set_error, (MPI_Status*, int))
TILECAST_MPI_LEFT_OUT(Status_set_source, (MPI_Status*, int))
TILECAST_MPI_LEFT_OUT(Status_set_tag, (MPI_Status*, int))

/* General graphs, and mappings. */
TILECAST_MPI_LEFT_OUT(Cart_map, (MPI_Comm comm, int, const int*, const int*, int*))
TILECAST_MPI_LEFT_OUT(Dist_graph_create, (MPI_Comm comm, int, const int*, const int*, const int*,
    const int*, MPI_Info, int, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Graph_create, (MPI_Comm comm, int, const int*, const int*, int, MPI_Comm*))
TILECAST_MPI_LEFT_OUT(Graph_get, (MPI_Comm comm, int, int, int*, int*))
TILECAST_MPI_LEFT_OUT(Graph_map, (MPI_Comm comm, int, const int*, const int*, int*))
TILECAST_MPI_LEFT_OUT(Graph_neighbors, (MPI_Comm comm, int, int, int*))
TILECAST_MPI_LEFT_OUT(Graph_neighbors_count, (MPI_Comm comm, int, int*))
TILECAST_MPI_LEFT_OUT(Graphdims_get, (MPI_Comm comm, int*, int*))

/* The program's own error codes. */
TILECAST_MPI_LEFT_OUT(Add_error_class, (int*))
TILECAST_MPI_LEFT_OUT(Add_error_code, (int, int*))
TILECAST_MPI_LEFT_OUT(Add_error_string, (int, const char*))
TILECAST_MPI_LEFT_OUT(Remove_error_class, (int))
TILECAST_MPI_LEFT_OUT(Remove_error_code, (int))
TILECAST_MPI_LEFT_OUT(Remove_error_string, (int))

/* Datatypes for Fortran and for files. */
TILECAST_MPI_LEFT_OUT(Pack_external, (const char*, const void*, int, MPI_Datatype, void*, MPI_Aint,
    MPI_Aint*))
TILECAST_MPI_LEFT_OUT(Pack_external_size, (const char*, int, MPI_Datatype, MPI_Aint*))
TILECAST_MPI_LEFT_OUT(Type_create_darray, (int, int, int, const int*, const int*, const int*,
    const int*, int, MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_f90_complex, (int, int, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_f90_integer, (int, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_create_f90_real, (int, int, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Type_get_value_index, (MPI_Datatype, MPI_Datatype, MPI_Datatype*))
TILECAST_MPI_LEFT_OUT(Unpack_external, (const char*, const void*, MPI_Aint, MPI_Aint*, void*, int,
    MPI_Datatype))

/* Others from MPI 4 and 5. */
TILECAST_MPI_LEFT_OUT(Abi_get_fortran_booleans, (int, void*, void*, int*))
TILECAST_MPI_LEFT_OUT(Abi_get_fortran_info, (MPI_Info*))
TILECAST_MPI_LEFT_OUT(Abi_get_info, (MPI_Info*))
TILECAST_MPI_LEFT_OUT(Abi_set_fortran_booleans, (int, void*, void*))
TILECAST_MPI_LEFT_OUT(Abi_set_fortran_info, (MPI_Info))
TILECAST_MPI_LEFT_OUT(Buffer_flush, (void))
TILECAST_MPI_LEFT_OUT(Buffer_iflush, (MPI_Request*))
TILECAST_MPI_LEFT_OUT(Comm_attach_buffer, (MPI_Comm comm, void*, int))
TILECAST_MPI_LEFT_OUT(Comm_detach_buffer, (MPI_Comm comm, void*, int*))
TILECAST_MPI_LEFT_OUT(Comm_flush_buffer, (MPI_Comm comm))
TILECAST_MPI_LEFT_OUT(Comm_idup_with_info, (MPI_Comm comm, MPI_Info, MPI_Comm*, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Comm_iflush_buffer, (MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Get_hw_resource_info, (MPI_Info*))
TILECAST_MPI_LEFT_OUT(Info_create_env, (int, char**, MPI_Info*))
TILECAST_MPI_LEFT_OUT(Isendrecv, (const void*, int, MPI_Datatype, int, int, void*, int,
    MPI_Datatype, int, int, MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Isendrecv_replace, (void*, int, MPI_Datatype, int, int, int, int,
    MPI_Comm comm, MPI_Request*))
TILECAST_MPI_LEFT_OUT(Request_get_status_all, (int, const MPI_Request*, int*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(Request_get_status_any, (int, const MPI_Request*, int*, int*, MPI_Status*))
TILECAST_MPI_LEFT_OUT(Request_get_status_some, (int, const MPI_Request*, int*, int*, MPI_Status*))
