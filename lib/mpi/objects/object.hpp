// What a handle points to. An object lasts while the program has a handle of it, or anything under
// way refers to it. Its memory then goes only to other objects, so a stale handle can be examined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "lib/mpi/objects/error.hpp"

namespace tilecast::mpi {

/// The predefined handles are numbers below this.
inline constexpr std::uintptr_t first_address = 4096;

inline std::uintptr_t number_of(const void* handle) {
  return reinterpret_cast<std::uintptr_t>(handle);
}

/// Other memory is unlikely to hold one of these.
enum class Kind : std::uint32_t {
  none,
  communicator = 0x7c5a1e01,
  datatype,
  error_handler,
  group,
  info,
  key,
  message,
  operation,
  request,
  window,
};

class Object {
 public:
  explicit Object(Kind kind) : kind_(kind) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  static void* operator new(std::size_t bytes);
  static void operator delete(void* memory, std::size_t bytes);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] void* handle() const { return handle_; }
  [[nodiscard]] bool is_predefined() const { return handle_ != this; }

  /// Gives it one of the standard's handles. It then lasts for ever.
  void predefine(void* handle) {
    handle_ = handle;
    retain();
  }
  /// Gives the program a handle, which it must free.
  template <class Handle>
  void publish(Handle& handle) {
    handle = static_cast<Handle>(handle_);
    if (is_predefined()) return;
    ++handles_;
    retain();
  }
  [[nodiscard]] bool is_published() const { return handles_ > 0; }
  /// Undoes `publish`, which may destroy it. `code` is the error if the handle is stale.
  void withdraw(int code);

  void retain() { ++references_; }
  void release();

 private:
  Kind kind_;
  int handles_ = 0;
  long references_ = 0;
  void* handle_ = this;
};

/// Keeps an object alive.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

/// Null unless the handle is that of a living `T` which is not predefined.
template <class T>
T* find(const void* handle) {
  if (number_of(handle) < first_address) return nullptr;
  auto* const object = static_cast<Object*>(const_cast<void*>(handle));
  return object->kind() == T::own_kind ? static_cast<T*>(object) : nullptr;
}

/// `null` is the name of the null handle of that kind.
[[noreturn, gnu::cold]] void fail_handle(int code, const char* noun, const char* null,
                                         bool is_null);

/// An array argument.
template <class T>
std::span<T> array_of(T* first, int count, const char* name) {
  if (count < 0) fail(MPI_ERR_COUNT, "the length of '%s' is negative: %d", name, count);
  if (count > 0) dereference(first, name);
  return {first, static_cast<std::size_t>(count)};
}

#define ARRAY(FIRST, COUNT) ::tilecast::mpi::array_of(FIRST, COUNT, #FIRST)

}  // namespace tilecast::mpi
