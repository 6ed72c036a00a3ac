// The names that MPI 3 removed, which older programs still call. Each calls its successor.
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

int get_upper_bound(MPI_Datatype type, MPI_Aint* upper_bound) {
  MPI_Aint lower_bound = 0;
  const int code = PMPI_Type_get_extent(type, &lower_bound, upper_bound);
  if (code == MPI_SUCCESS) *upper_bound += lower_bound;
  return code;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a list of parameters.
#define FORWARD(NAME, PARAMETERS, ...)    \
  extern "C" int PMPI_##NAME PARAMETERS { \
    [[maybe_unused]] MPI_Aint unused = 0; \
    return __VA_ARGS__;                   \
  }                                       \
  DEFINE_ALIAS(int, NAME, PARAMETERS)
// NOLINTEND(bugprone-macro-parentheses)

FORWARD(Address, (void* place, MPI_Aint* address), PMPI_Get_address(place, address))

FORWARD(Errhandler_create, (MPI_Comm_errhandler_function * function, MPI_Errhandler* handler),
        PMPI_Comm_create_errhandler(function, handler))
FORWARD(Errhandler_get, (MPI_Comm comm, MPI_Errhandler* handler),
        PMPI_Comm_get_errhandler(comm, handler))
FORWARD(Errhandler_set, (MPI_Comm comm, MPI_Errhandler handler),
        PMPI_Comm_set_errhandler(comm, handler))

FORWARD(Type_extent, (MPI_Datatype type, MPI_Aint* extent),
        PMPI_Type_get_extent(type, &unused, extent))
FORWARD(Type_lb, (MPI_Datatype type, MPI_Aint* lower_bound),
        PMPI_Type_get_extent(type, lower_bound, &unused))
FORWARD(Type_ub, (MPI_Datatype type, MPI_Aint* upper_bound), get_upper_bound(type, upper_bound))

FORWARD(Type_hindexed,
        (int count, int* lengths, MPI_Aint* displacements, MPI_Datatype type, MPI_Datatype* made),
        PMPI_Type_create_hindexed(count, lengths, displacements, type, made))
FORWARD(Type_hvector,
        (int count, int length, MPI_Aint stride, MPI_Datatype type, MPI_Datatype* made),
        PMPI_Type_create_hvector(count, length, stride, type, made))
FORWARD(Type_struct,
        (int count, int* lengths, MPI_Aint* displacements, MPI_Datatype* types, MPI_Datatype* made),
        PMPI_Type_create_struct(count, lengths, displacements, types, made))

}  // namespace tilecast::mpi
