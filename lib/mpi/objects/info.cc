#include "lib/mpi/objects/info.hpp"

#include <cstring>

#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/objects/named.hpp"

namespace tilecast::mpi {
namespace {

/// Null if there is none.
Info::Hint* find_hint(Info& info, const char* key) {
  if (key == nullptr || *key == '\0' || std::strlen(key) >= MPI_MAX_INFO_KEY) {
    fail(MPI_ERR_INFO_KEY, "a key must have 1 to %d characters", MPI_MAX_INFO_KEY - 1);
  }
  for (Info::Hint& hint : info.hints) {
    if (hint.key == key) return &hint;
  }
  return nullptr;
}

const Info::Hint* look_up(MPI_Info info, const char* key, int* flag) {
  const Info::Hint* const hint = find_hint(info_of(info), key);
  AT(flag) = hint != nullptr ? 1 : 0;
  return hint;
}

std::size_t room_of(int length) {
  if (length < 0) fail(MPI_ERR_ARG, "the length %d is negative", length);
  return static_cast<std::size_t>(length);
}

}  // namespace

Info& info_of(MPI_Info handle) {
  static Info* const environment = [] {
    auto* const info = new Info;
    info->predefine(MPI_INFO_ENV);
    return info;
  }();
  if (handle == MPI_INFO_ENV) return *environment;
  if (auto* const found = find<Info>(handle)) return *found;
  fail_handle(MPI_ERR_INFO, "info object", "MPI_INFO_NULL", handle == MPI_INFO_NULL);
}

void require_info(MPI_Info handle) {
  if (handle != MPI_INFO_NULL) info_of(handle);
}

std::string hint_in(MPI_Info handle, const char* key) {
  const Info::Hint* const hint =
      handle != MPI_INFO_NULL ? find_hint(info_of(handle), key) : nullptr;
  return hint != nullptr ? hint->value : "";
}

DEFINE_ANY_TIME(Info_create, (MPI_Info * info), {
  MPI_Info& result = AT(info);
  (new Info)->publish(result);
})

DEFINE_ANY_TIME(Info_dup, (MPI_Info info, MPI_Info* made), {
  const Ref<Info> copy = new Info;
  copy->hints = info_of(info).hints;
  copy->publish(AT(made));
})

DEFINE_ANY_TIME(Info_free, (MPI_Info * info), {
  if (AT(info) == MPI_INFO_ENV) fail(MPI_ERR_INFO, "MPI_INFO_ENV cannot be freed");
  info_of(*info).withdraw(MPI_ERR_INFO);
  *info = MPI_INFO_NULL;
})

DEFINE_ANY_TIME(Info_set, (MPI_Info info, const char* key, const char* value), {
  Info::Hint* const hint = find_hint(info_of(info), key);
  if (value == nullptr || std::strlen(value) > MPI_MAX_INFO_VAL) {
    fail(MPI_ERR_INFO_VALUE, "a value must have 0 to %d characters", MPI_MAX_INFO_VAL);
  }
  (hint != nullptr ? *hint : info_of(info).hints.emplace_back()) = {key, value};
})

DEFINE_ANY_TIME(Info_delete, (MPI_Info info, const char* key), {
  std::vector<Info::Hint>& hints = info_of(info).hints;
  const Info::Hint* const hint = find_hint(info_of(info), key);
  if (hint == nullptr) fail(MPI_ERR_INFO_NOKEY, "the info object has no key '%s'", key);
  hints.erase(hints.begin() + (hint - hints.data()));
})

DEFINE_ANY_TIME(Info_get, (MPI_Info info, const char* key, int length, char* value, int* flag), {
  const std::size_t room = room_of(length) + 1;
  if (const Info::Hint* const hint = look_up(info, key, flag)) copy_text(hint->value, value, room);
})

DEFINE_ANY_TIME(Info_get_string,
                (MPI_Info info, const char* key, int* room, char* value, int* flag), {
                  if (const Info::Hint* const hint = look_up(info, key, flag)) {
                    if (room_of(AT(room)) > 0) copy_text(hint->value, value, room_of(*room));
                    *room = static_cast<int>(hint->value.size()) + 1;
                  }
                })

DEFINE_ANY_TIME(Info_get_valuelen, (MPI_Info info, const char* key, int* length, int* flag), {
  if (const Info::Hint* const hint = look_up(info, key, flag)) {
    AT(length) = static_cast<int>(hint->value.size());
  }
})

DEFINE_ANY_TIME(Info_get_nkeys, (MPI_Info info, int* count),
                AT(count) = static_cast<int>(info_of(info).hints.size()))

DEFINE_ANY_TIME(Info_get_nthkey, (MPI_Info info, int index, char* key), {
  const std::vector<Info::Hint>& hints = info_of(info).hints;
  if (index < 0 || std::cmp_greater_equal(index, hints.size())) {
    fail(MPI_ERR_ARG, "the info object has %zu keys, and so none at %d", hints.size(), index);
  }
  copy_text(hints[static_cast<std::size_t>(index)].key, key, MPI_MAX_INFO_KEY);
})

}  // namespace tilecast::mpi
