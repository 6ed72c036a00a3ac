// Defines each function that mpi/left_out.h lists.
#include <string_view>

#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

/// The functions of the tools interface only return their errors.
[[gnu::noinline]] int refuse(Site site, const void* owner) {
  if (std::string_view(site.name).starts_with("MPI_T_")) return MPI_ERR_UNSUPPORTED_OPERATION;
  try {
    fail(MPI_ERR_UNSUPPORTED_OPERATION, "%s is outside tilecast's subset of MPI", site.name);
  } catch (const Error&) {
    return raise(site, owner);
  }
}

}  // namespace

#define TILECAST_MPI_LEFT_OUT(NAME, PARAMETERS)                                \
  extern "C" int PMPI_##NAME PARAMETERS {                                      \
    return refuse({"MPI_" #NAME, __builtin_return_address(0)},                 \
                  owner_in(comm) != nullptr ? owner_in(comm) : owner_in(win)); \
  }                                                                            \
  DEFINE_ALIAS(int, NAME, PARAMETERS)

#include "mpi/left_out.h"

}  // namespace tilecast::mpi
