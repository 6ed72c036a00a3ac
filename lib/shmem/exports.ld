/* What the shared library exports. With `attach`, all of a process's interfaces share one runtime. */
{
  global:
    shmem_*; pshmem_*;
    start_pes; _my_pe; _num_pes; shmalloc; shfree; shrealloc; shmemalign;
    pstart_pes; p_my_pe; p_num_pes; pshmalloc; pshfree; pshrealloc; pshmemalign;
    tilecast_region_begin; tilecast_region_end;
    clock; clock_gettime; gettimeofday; time; timespec_get;
    __libc_start_main; __cxa_atexit; __cxa_finalize; on_exit; exit;
    _ZN8tilecast6hosted6attachEv; _ZN8tilecast6hosted20attach_remote_memoryEv;
    _ZN8tilecast6hosted13CoreVariables6in_useEv;
  local: *;
};
