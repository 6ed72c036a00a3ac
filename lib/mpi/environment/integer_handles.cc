// Handles as integers, in which libraries with a Fortran or a BLACS interface keep them.
#include <map>
#include <vector>

#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

struct Numbered {
  std::vector<void*> handles;  ///< From `first_address` on.
  std::map<void*, std::uintptr_t> numbers;
};

Numbered& numbered() {
  static auto* const all = new Numbered;
  return *all;
}

/// Objects reuse each other's memory, so there are no more numbers than there were objects at once.
int to_integer(void* handle) {
  if (number_of(handle) < first_address) return static_cast<int>(number_of(handle));
  const entry::Exclusive exclusive;
  auto& [handles, numbers] = numbered();
  const auto [entry, is_new] = numbers.try_emplace(handle, first_address + handles.size());
  if (is_new) handles.push_back(handle);
  return static_cast<int>(entry->second);
}

/// An integer that stands for nothing gives a handle that every call refuses.
void* from_integer(int integer) {
  const auto number = static_cast<std::uintptr_t>(integer);
  if (number < first_address) return reinterpret_cast<void*>(number);
  const entry::Exclusive exclusive;
  const std::vector<void*>& handles = numbered().handles;
  return number - first_address < handles.size() ? handles[number - first_address] : nullptr;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define DEFINE_CONVERSIONS(NAME, HANDLE)                                           \
  extern "C" int PMPI_##NAME##_toint(HANDLE handle) { return to_integer(handle); } \
  DEFINE_ALIAS(int, NAME##_toint, (HANDLE handle))                                 \
  extern "C" HANDLE PMPI_##NAME##_fromint(int integer) {                           \
    return static_cast<HANDLE>(from_integer(integer));                             \
  }                                                                                \
  DEFINE_ALIAS(HANDLE, NAME##_fromint, (int integer))
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_CONVERSIONS(Comm, MPI_Comm)
DEFINE_CONVERSIONS(Errhandler, MPI_Errhandler)
DEFINE_CONVERSIONS(File, MPI_File)
DEFINE_CONVERSIONS(Group, MPI_Group)
DEFINE_CONVERSIONS(Info, MPI_Info)
DEFINE_CONVERSIONS(Message, MPI_Message)
DEFINE_CONVERSIONS(Op, MPI_Op)
DEFINE_CONVERSIONS(Request, MPI_Request)
DEFINE_CONVERSIONS(Session, MPI_Session)
DEFINE_CONVERSIONS(Type, MPI_Datatype)
DEFINE_CONVERSIONS(Win, MPI_Win)

}  // namespace tilecast::mpi
