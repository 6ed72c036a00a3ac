// iRCCE's wait lists. To test_all and wait_all, a null list stands for all requests.
#include <new>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/requests.hpp"

namespace tilecast::rcce {
namespace {

using Entry = iRCCE_WAIT_LISTELEM;

/// Each is null if the entry is of the other kind.
iRCCE_SEND_REQUEST* send_of(const Entry& entry) {
  return entry.type == iRCCE_WAIT_LIST_SEND_TYPE ? static_cast<iRCCE_SEND_REQUEST*>(entry.req)
                                                 : nullptr;
}
iRCCE_RECV_REQUEST* receive_of(const Entry& entry) {
  return entry.type == iRCCE_WAIT_LIST_RECV_TYPE ? static_cast<iRCCE_RECV_REQUEST*>(entry.req)
                                                 : nullptr;
}

void append(iRCCE_WAIT_LIST& list, const Entry& entry) {
  auto* added = new (lib::reserve_private(backend(), sizeof(Entry))) Entry(entry);
  (list.first == nullptr ? list.first : list.last->next) = added;
  list.last = added;
}

/// Removes the first request that has finished, and returns its result; else `iRCCE_PENDING`.
int remove_finished(iRCCE_WAIT_LIST& list, Entry& removed) {
  Entry* before = nullptr;
  for (Entry* entry = list.first; entry != nullptr; before = entry, entry = entry->next) {
    const int result =
        send_of(*entry) != nullptr ? status(send_of(*entry)) : status(receive_of(*entry));
    if (is_unfinished(result)) continue;
    removed = *entry;
    (before == nullptr ? list.first : before->next) = entry->next;
    if (list.last == entry) list.last = before;
    backend().arena().release(entry);
    return result;
  }
  return iRCCE_PENDING;
}

/// `error` keeps the result of a request that failed.
int remove_all_finished(iRCCE_WAIT_LIST* list, int& error) {
  if (list == nullptr) {
    return is_unfinished(status(all_sends)) ? iRCCE_PENDING : status(all_receives);
  }
  Entry removed{};
  for (int result = 0; (result = remove_finished(*list, removed)) != iRCCE_PENDING;) {
    if (result != iRCCE_SUCCESS) error = result;
  }
  return list->first == nullptr ? error : iRCCE_PENDING;
}

int return_any(int result, const Entry& removed, iRCCE_SEND_REQUEST** send,
               iRCCE_RECV_REQUEST** receive) {
  set_result(send, send_of(removed));
  set_result(receive, receive_of(removed));
  return result;
}

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast::rcce;

void iRCCE_init_wait_list(iRCCE_WAIT_LIST* list) { set_result(list, {}); }

void iRCCE_add_to_wait_list(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST* send,
                            iRCCE_RECV_REQUEST* receive) {
  if (list == nullptr) return;
  if (send != nullptr) append(*list, {iRCCE_WAIT_LIST_SEND_TYPE, nullptr, send});
  if (receive != nullptr) append(*list, {iRCCE_WAIT_LIST_RECV_TYPE, nullptr, receive});
}

int iRCCE_test_all(iRCCE_WAIT_LIST* list, int* done) {
  int error = iRCCE_SUCCESS;
  const int result = poll("iRCCE_test_all", [&] { return remove_all_finished(list, error); });
  set_result(done, is_unfinished(result) ? 0 : 1);
  return error != iRCCE_SUCCESS ? error : result;
}

int iRCCE_wait_all(iRCCE_WAIT_LIST* list) {
  int error = iRCCE_SUCCESS;
  return await("iRCCE_wait_all", [&] { return remove_all_finished(list, error); });
}

int iRCCE_test_any(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST** send, iRCCE_RECV_REQUEST** receive) {
  Entry removed{};
  const int result = poll("iRCCE_test_any", [&] {
    return list != nullptr ? remove_finished(*list, removed) : iRCCE_NOT_ENQUEUED;
  });
  return return_any(result, removed, send, receive);
}

int iRCCE_wait_any(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST** send, iRCCE_RECV_REQUEST** receive) {
  Entry removed{};
  const int result = await("iRCCE_wait_any", [&] {
    const bool empty = list == nullptr || list->first == nullptr;
    return empty ? iRCCE_NOT_ENQUEUED : remove_finished(*list, removed);
  });
  return return_any(result, removed, send, receive);
}
