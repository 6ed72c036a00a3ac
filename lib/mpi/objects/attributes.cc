// Names and attributes. A callback may change the attributes of its own object.
#include <algorithm>
#include <map>

#include "lib/mpi/objects/named.hpp"

namespace tilecast::mpi {
namespace {

/// Above the predefined ones.
constexpr int first_key = 1024;
constinit int next_key = first_key;

std::map<int, AttributeKey*>& keys() {
  static auto* const all = new std::map<int, AttributeKey*>;
  return *all;
}

AttributeKey& key_of(Kind owner, int number) {
  const auto found = keys().find(number);
  if (found == keys().end()) {
    fail(MPI_ERR_KEYVAL, "%d is no key that the program has created, or it has been freed", number);
  }
  if (found->second->owner != owner) {
    fail(MPI_ERR_KEYVAL, "the key %d was created for another kind of object", number);
  }
  return *found->second;
}

auto position_of(auto& object, const AttributeKey& key) {
  return std::find_if(object.attributes.begin(), object.attributes.end(),
                      [&](const Named::Attribute& each) { return each.key.get() == &key; });
}

void require_success(int code, const char* callback, const AttributeKey& key) {
  if (code == MPI_SUCCESS) return;
  fail(error_class(code).name != nullptr ? code : MPI_ERR_OTHER,
       "the %s callback of the key %d has returned %d", callback, key.number, code);
}

void remove(Named& object, const Ref<AttributeKey>& key) {
  auto found = position_of(object, *key);
  if (found == object.attributes.end()) return;
  if (key->on_delete != nullptr) {
    require_success(key->on_delete(object.handle(), key->number, found->value, key->state),
                    "delete", *key);
  }
  found = position_of(object, *key);
  if (found != object.attributes.end()) object.attributes.erase(found);
}

}  // namespace

AttributeKey::~AttributeKey() { keys().erase(number); }

void set_name(Named& object, const char* name) {
  object.name = std::string_view(&AT(name)).substr(0, MPI_MAX_OBJECT_NAME - 1);
}

int copy_text(std::string_view text, char* to, std::size_t room) {
  if (to == nullptr) fail(MPI_ERR_ARG, "the place for the text is a null pointer");
  const std::size_t length = text.copy(to, room - 1);
  to[length] = '\0';
  return static_cast<int>(length);
}

int make_key(Kind owner, AttributeKey::Copy* on_copy, AttributeKey::Delete* on_delete,
             void* state) {
  auto* const key = new AttributeKey;
  key->number = next_key++;
  key->owner = owner;
  key->on_copy = on_copy;
  key->on_delete = on_delete;
  key->state = state;
  void* unused = nullptr;
  key->publish(unused);
  keys()[key->number] = key;
  return key->number;
}

void free_key(Kind owner, int& key) {
  // Libraries free a key from its own delete callback, and so once for each attribute.
  if (AttributeKey& found = key_of(owner, key); found.is_published())
    found.withdraw(MPI_ERR_KEYVAL);
  key = MPI_KEYVAL_INVALID;
}

void set_attribute(Named& object, int key, void* value) {
  const Ref<AttributeKey> found = &key_of(object.kind(), key);
  remove(object, found);
  object.attributes.push_back({found, value});
}

bool get_attribute(const Named& object, int key, void* value) {
  const auto found = position_of(object, key_of(object.kind(), key));
  if (found == object.attributes.end()) return false;
  AT(static_cast<void**>(value)) = found->value;
  return true;
}

void delete_attribute(Named& object, int key) { remove(object, &key_of(object.kind(), key)); }

void copy_attributes(const Named& from, Named& to) {
  for (const auto& [key, value] : std::vector(from.attributes)) {
    if (key->on_copy == nullptr) continue;
    void* copy = value;
    int flag = 1;
    if (key->on_copy != reinterpret_cast<AttributeKey::Copy*>(MPI_COMM_DUP_FN)) {
      const int code = key->on_copy(from.handle(), key->number, key->state, value,
                                    static_cast<void*>(&copy), &flag);
      if (code != MPI_SUCCESS) delete_attributes(to);
      require_success(code, "copy", *key);
    }
    if (flag != 0) to.attributes.push_back({key, copy});
  }
}

void delete_attributes(Named& object) {
  while (!object.attributes.empty()) remove(object, Ref(object.attributes.back().key));
}

}  // namespace tilecast::mpi
