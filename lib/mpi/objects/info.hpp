// Lists of hints.
#pragma once

#include <string>
#include <vector>

#include "lib/mpi/objects/object.hpp"

namespace tilecast::mpi {

struct Info : Object {
  static constexpr Kind own_kind = Kind::info;
  struct Hint {
    std::string key;
    std::string value;
  };

  Info() : Object(own_kind) {}

  std::vector<Hint> hints;  ///< The oldest first.
};

Info& info_of(MPI_Info handle);

/// For an argument, which may be MPI_INFO_NULL.
void require_info(MPI_Info handle);
/// Empty for MPI_INFO_NULL, and if there is no such key.
std::string hint_in(MPI_Info handle, const char* key);

}  // namespace tilecast::mpi
