cmake_minimum_required(VERSION 3.16)
project(user C CXX)

find_package(tilecast 0.1 REQUIRED)

add_executable(app app.cc)
target_link_libraries(app PRIVATE tilecast::tilecast)

add_executable(rcce_app rcce_app.c)
target_link_libraries(rcce_app PRIVATE tilecast::rcce)

add_executable(counted_app rcce_app.c)
target_link_libraries(counted_app PRIVATE tilecast::rcce tilecast::count)

add_library(module MODULE app.cc)
target_link_libraries(module PRIVATE tilecast::tilecast)

add_executable(loader loader.c)
target_link_libraries(loader PRIVATE ${CMAKE_DL_LIBS})

add_executable(shmem_app shmem_app.c)
target_link_libraries(shmem_app PRIVATE tilecast::shmem)

add_executable(mpi_app mpi_app.c)
target_link_libraries(mpi_app PRIVATE tilecast::mpi_abi)

# As a project that knows nothing of tilecast finds an MPI.
find_package(MPI REQUIRED COMPONENTS C CXX)
add_executable(found_mpi_app mpi_app.c)
target_link_libraries(found_mpi_app PRIVATE MPI::MPI_C)
