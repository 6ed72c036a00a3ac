/* What the shared library exports. With `attach`, all of a process's interfaces share one runtime. */
{
  global:
    MPI_*; PMPI_*;
    tilecast_region_begin; tilecast_region_end;
    clock; clock_gettime; gettimeofday; time; timespec_get;
    __libc_start_main; __cxa_atexit; __cxa_finalize; on_exit; exit;
    _ZN8tilecast6hosted6attachEv; _ZN8tilecast6hosted20attach_remote_memoryEv;
    _ZN8tilecast6hosted13CoreVariables6in_useEv;
  local: *;
};
