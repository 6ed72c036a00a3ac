# Each library works inside a shared object. The test that sources this has `tilecast` in its PATH,
# sets `mpirun`, and defines `get_shared_object SOURCE`, which leaves `object.so` and `loader` here.

test_the_cpp_library_in_a_shared_object() {
  get_shared_object app.cc
  expect_status 0 ./loader ./object.so
  expect_in output "sum 1"
  expect_status 0 tilecast run -n 7 ./loader ./object.so
  expect_in output "sum 28"
  expect_status 0 tilecast run -n 48 --chip scc ./loader ./object.so
  expect_in output "sum 1176"
}

test_rcce_in_a_shared_object() {
  get_shared_object rcce_app.c
  expect_status 0 tilecast run -n 3 ./loader ./object.so
  expect_in output "3 cores"
  expect_status 0 tilecast run -n 5 --chip scc ./loader ./object.so
  expect_in output "5 cores"
}

test_the_mpi_bridge_in_a_shared_object() {
  get_shared_object cluster_app.cc
  # Open MPI: shared memory only, with more processes than CPUs. MPICH ignores these.
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
    OMPI_MCA_btl=self,sm OMPI_MCA_rmaps_base_oversubscribe=1 \
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe HOME=$TEST_TMPDIR
  expect_status 0 timeout 120 "${mpirun:?}" --bind-to none -n 2 tilecast run -n 3 ./loader ./object.so
  expect_in output "sum 21"
}
