// An error travels as an exception to the function that the program has called, which passes it to
// an error handler.
#pragma once

#include <array>
#include <exception>

#include "mpi.h"

namespace tilecast::mpi {

struct Error : std::exception {
  int code = MPI_ERR_OTHER;  ///< A code is its class.
  /// The communicator or window whose handler applies, if that is not among the call's arguments.
  const void* owner = nullptr;
  std::array<char, 256> text{};
};

[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void fail(int code, const char* format, ...);
[[noreturn, gnu::cold]] void fail_on(const void* owner, int code, const char* text);

/// Such as "MPI_ERR_RANK", and what that means. Both are null if there is no such class.
struct ErrorClass {
  const char* name = nullptr;
  const char* meaning = nullptr;
};
ErrorClass error_class(int code);

template <class T>
T& dereference(T* pointer, const char* name) {
  if (pointer == nullptr) fail(MPI_ERR_ARG, "the argument '%s' is a null pointer", name);
  return *pointer;
}

/// What a pointer argument points to.
#define AT(POINTER) ::tilecast::mpi::dereference(POINTER, #POINTER)

}  // namespace tilecast::mpi
