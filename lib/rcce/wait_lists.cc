// iRCCE's wait lists. To test_all and wait_all, a null list stands for all requests.
#include <new>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/requests.hpp"

/// One of the two is null.
struct _iRCCE_WAIT_LISTELEM {
  iRCCE_SEND_REQUEST* send = nullptr;
  iRCCE_RECV_REQUEST* receive = nullptr;
  _iRCCE_WAIT_LISTELEM* next = nullptr;
};

namespace tilecast::rcce {
namespace {

using Entry = _iRCCE_WAIT_LISTELEM;

void append(iRCCE_WAIT_LIST& list, const Entry& entry) {
  auto* added = new (lib::reserve_private(backend(), sizeof(Entry))) Entry(entry);
  (list.first == nullptr ? list.first : list.last->next) = added;
  list.last = added;
}

/// Removes the first request that has finished, and returns its result; else `iRCCE_PENDING`.
int take_finished(iRCCE_WAIT_LIST& list, Entry& taken) {
  Entry* before = nullptr;
  for (Entry* entry = list.first; entry != nullptr; before = entry, entry = entry->next) {
    const int result = entry->send != nullptr ? status(entry->send) : status(entry->receive);
    if (is_unfinished(result)) continue;
    taken = *entry;
    (before == nullptr ? list.first : before->next) = entry->next;
    if (list.last == entry) list.last = before;
    backend().arena().release(entry);
    return result;
  }
  return iRCCE_PENDING;
}

/// `error` keeps the result of a request that failed.
int take_all_finished(iRCCE_WAIT_LIST* list, int& error) {
  if (list == nullptr) {
    return is_unfinished(status(all_sends)) ? iRCCE_PENDING : status(all_receives);
  }
  Entry taken;
  for (int result = 0; (result = take_finished(*list, taken)) != iRCCE_PENDING;) {
    if (result != iRCCE_SUCCESS) error = result;
  }
  return list->first == nullptr ? error : iRCCE_PENDING;
}

int report_any(int result, const Entry& taken, iRCCE_SEND_REQUEST** send,
               iRCCE_RECV_REQUEST** receive) {
  report(send, taken.send);
  report(receive, taken.receive);
  return result;
}

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast::rcce;

void iRCCE_init_wait_list(iRCCE_WAIT_LIST* list) { report(list, {}); }

void iRCCE_add_to_wait_list(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST* send,
                            iRCCE_RECV_REQUEST* receive) {
  if (list == nullptr) return;
  if (send != nullptr) append(*list, {.send = send});
  if (receive != nullptr) append(*list, {.receive = receive});
}

int iRCCE_test_all(iRCCE_WAIT_LIST* list, int* done) {
  int error = iRCCE_SUCCESS;
  const int result = poll("iRCCE_test_all", [&] { return take_all_finished(list, error); });
  report(done, is_unfinished(result) ? 0 : 1);
  return error != iRCCE_SUCCESS ? error : result;
}

int iRCCE_wait_all(iRCCE_WAIT_LIST* list) {
  int error = iRCCE_SUCCESS;
  return await("iRCCE_wait_all", [&] { return take_all_finished(list, error); });
}

int iRCCE_test_any(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST** send, iRCCE_RECV_REQUEST** receive) {
  Entry taken;
  const int result = poll("iRCCE_test_any", [&] {
    return list != nullptr ? take_finished(*list, taken) : iRCCE_NOT_ENQUEUED;
  });
  return report_any(result, taken, send, receive);
}

int iRCCE_wait_any(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST** send, iRCCE_RECV_REQUEST** receive) {
  Entry taken;
  const int result = await("iRCCE_wait_any", [&] {
    const bool empty = list == nullptr || list->first == nullptr;
    return empty ? iRCCE_NOT_ENQUEUED : take_finished(*list, taken);
  });
  return report_any(result, taken, send, receive);
}
