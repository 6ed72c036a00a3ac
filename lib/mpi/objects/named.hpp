// Communicators, windows and datatypes have a name and attributes. The first two have an error
// handler as well.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/mpi/objects/object.hpp"

namespace tilecast::mpi {

struct AttributeKey : Object {
  // The callbacks for the three kinds differ only in the type of their handle.
  using Copy = int(void* handle, int key, void* state, void* value, void* copy, int* flag);
  using Delete = int(void* handle, int key, void* value, void* state);

  AttributeKey() : Object(Kind::key) {}
  ~AttributeKey() override;

  int number = 0;
  Kind owner = Kind::none;
  Copy* on_copy = nullptr;
  Delete* on_delete = nullptr;
  void* state = nullptr;
};

struct Named : Object {
  struct Attribute {
    Ref<AttributeKey> key;
    void* value;
  };

  using Object::Object;

  std::string name;
  std::vector<Attribute> attributes;  ///< The oldest first.
};

void set_name(Named& object, const char* name);
/// Copies as much as fits in `room` characters with its terminator, and returns that length.
int copy_text(std::string_view text, char* to, std::size_t room);

int make_key(Kind owner, AttributeKey::Copy* on_copy, AttributeKey::Delete* on_delete, void* state);
template <class Copy, class Delete>
int make_key(Kind owner, Copy* on_copy, Delete* on_delete, void* state) {
  return make_key(owner, reinterpret_cast<AttributeKey::Copy*>(on_copy),
                  reinterpret_cast<AttributeKey::Delete*>(on_delete), state);
}
void free_key(Kind owner, int& key);

void set_attribute(Named& object, int key, void* value);
/// `value` points to a pointer. False if the object has no such attribute.
bool get_attribute(const Named& object, int key, void* value);
void delete_attribute(Named& object, int key);
/// If a callback fails, `to` is left with none.
void copy_attributes(const Named& from, Named& to);
void delete_attributes(Named& object);

struct ErrorHandler : Object {
  static constexpr Kind own_kind = Kind::error_handler;
  using Function = void(void* handle, int* code, ...);

  ErrorHandler() : Object(own_kind) {}

  Kind owner = Kind::none;  ///< None for a predefined one, which suits any.
  Function* function = nullptr;
};

ErrorHandler& error_handler_of(MPI_Errhandler handle);

struct ErrorOwner : Named {
  using Named::Named;

  /// Null until the program sets one, which stands for MPI_ERRORS_ARE_FATAL.
  Ref<ErrorHandler> handler;
  int rank = 0;
  int size = 1;
};

void make_error_handler(Kind owner, ErrorHandler::Function* function, MPI_Errhandler& handle);
void set_error_handler(ErrorOwner& owner, MPI_Errhandler handle);
void get_error_handler(const ErrorOwner& owner, MPI_Errhandler& handle);

}  // namespace tilecast::mpi
