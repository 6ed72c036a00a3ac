// iRCCE's wait lists. To test_all and wait_all, a null list stands for all requests.
#include <new>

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

using Finished = base::IntrusiveList<rma::Completion>;

/// An entry in the library's memory. Its `report_to` is the list's queue of finished requests,
/// which lies there too, since a program may copy or abandon a list.
struct Node : Entry, rma::Completion {
  Node* previous = nullptr;
};

Node& node_of(Entry* entry) { return *static_cast<Node*>(entry); }

/// False if the request is not under way.
bool watch(Node& node) {
  return send_of(node) != nullptr ? report_end(send_of(node), node)
                                  : report_end(receive_of(node), node);
}

void append(iRCCE_WAIT_LIST& list, const Entry& entry) {
  auto* const node = new (lib::reserve_private(backend(), sizeof(Node))) Node;
  static_cast<Entry&>(*node) = entry;
  if (list.first == nullptr) {
    node->report_to = new (lib::reserve_private(backend(), sizeof(Finished))) Finished;
    list.first = node;
  } else {
    node->previous = &node_of(list.last);
    node->report_to = node->previous->report_to;
    list.last->next = node;
  }
  list.last = node;
  if (!watch(*node)) node->report();
}

void remove(iRCCE_WAIT_LIST& list, Node& node) {
  node.unlink();
  (node.previous == nullptr ? list.first : node.previous->next) = node.next;
  if (node.next != nullptr) {
    node_of(node.next).previous = node.previous;
  } else {
    list.last = node.previous;
  }
  if (list.first == nullptr) backend().arena().release(node.report_to);
  backend().arena().release(&node);
}

/// Removes the request that finished first, and returns its result; else `iRCCE_PENDING`.
int remove_finished(iRCCE_WAIT_LIST& list, Entry& removed) {
  if (list.first == nullptr) return iRCCE_PENDING;
  while (auto* const node = static_cast<Node*>(node_of(list.first).report_to->front())) {
    if (watch(*node)) continue;  // The program has begun the request since.
    const int result =
        send_of(*node) != nullptr ? status(send_of(*node)) : status(receive_of(*node));
    removed = *node;
    remove(list, *node);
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
