#include "lib/mpi/objects/object.hpp"
#include "base/host/process_wide.hpp"

#include <array>
#include <cstring>
#include <new>

namespace tilecast::mpi {
namespace {

constexpr std::size_t size_step = 16;

/// By size. The link to the next replaces an object's pointer to its virtual table.
TILECAST_PROCESS_WIDE constinit std::array<void*, 128> unused{};

void*& first_unused(std::size_t bytes) { return unused.at((bytes - 1) / size_step); }

}  // namespace

// Volatile, or a store in a destructor is dropped.
Object::~Object() { *static_cast<volatile Kind*>(&kind_) = Kind::none; }

void* Object::operator new(std::size_t bytes) {
  void*& first = first_unused(bytes);
  void* const memory = first;
  if (memory == nullptr) return ::operator new((bytes + size_step - 1) / size_step * size_step);
  std::memcpy(static_cast<void*>(&first), memory, sizeof first);
  return memory;
}

void Object::operator delete(void* memory, std::size_t bytes) {
  void*& first = first_unused(bytes);
  std::memcpy(memory, static_cast<void*>(&first), sizeof first);
  first = memory;
}

void Object::release() {
  if (--references_ == 0) delete this;
}

void Object::withdraw(int code) {
  if (is_predefined()) return;
  if (!is_published()) fail(code, "the handle has been freed already");
  --handles_;
  release();
}

void fail_handle(int code, const char* noun, const char* null, bool is_null) {
  if (is_null) fail(code, "the %s is %s", noun, null);
  fail(code, "the %s has been freed, or is no such handle", noun);
}

}  // namespace tilecast::mpi
