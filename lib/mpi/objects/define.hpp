// Defines a function of mpi/functions.h. Its body may use `site`, and throws its errors. The
// definition has the name PMPI_NAME. MPI_NAME is a weak alias of it, which a profiler may replace.
#pragma once

#include <exception>

#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {

/// Passes the current exception to the error handler of `owner`, or to the default one if that is
/// no communicator or window. Returns its code.
[[gnu::cold]] int raise(Site site, const void* owner);

// An error belongs to the parameter `comm` or `win`. In a function without those, these stand in.
inline constexpr std::nullptr_t comm = nullptr;
inline constexpr std::nullptr_t win = nullptr;

inline const void* owner_in(const void* handle) { return handle; }
inline const void* owner_in(std::nullptr_t /*none*/) { return nullptr; }
template <class T>
const void* owner_in(T** handle) {
  return handle != nullptr ? *handle : nullptr;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists of parameters, and statements.
#define DEFINE_ALIAS(RESULT, NAME, PARAMETERS) \
  extern "C" [[gnu::weak, gnu::alias("PMPI_" #NAME)]] RESULT MPI_##NAME PARAMETERS;

/// For a function that may also be called before MPI_Init and after MPI_Finalize.
#define DEFINE_ANY_TIME(NAME, PARAMETERS, ...)                                        \
  extern "C" int PMPI_##NAME PARAMETERS {                                             \
    const Site site{"MPI_" #NAME, __builtin_return_address(0)};                       \
    try {                                                                             \
      const entry::Exclusive exclusive;                                               \
      __VA_ARGS__;                                                                    \
      return MPI_SUCCESS;                                                             \
    } catch (const std::exception&) {                                                 \
      return raise(site, owner_in(comm) != nullptr ? owner_in(comm) : owner_in(win)); \
    }                                                                                 \
  }                                                                                   \
  DEFINE_ALIAS(int, NAME, PARAMETERS)

#define DEFINE(NAME, PARAMETERS, ...) \
  DEFINE_ANY_TIME(NAME, PARAMETERS, require_running(); __VA_ARGS__)

#define UNPARENTHESISE(...) __VA_ARGS__

/// A function, and its form that also takes a request, such as Bcast and Ibcast. The body may use
/// `request`, which is null in the first.
#define DEFINE_WITH_REQUEST(NAME, WITH_REQUEST, PARAMETERS, ...)              \
  DEFINE(NAME, PARAMETERS, MPI_Request* const request = nullptr; __VA_ARGS__) \
  DEFINE(WITH_REQUEST, (UNPARENTHESISE PARAMETERS, MPI_Request * request), AT(request); __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace tilecast::mpi
