// The program's side of --shared-heap: it sends the long blocks of `malloc` to the remote heap.
#pragma once

#include <string>

namespace tilecast::hosted {

/// True if the launcher was given --shared-heap. It restores the environment, so that the programs
/// which this one starts are left alone.
bool take_shared_heap_request();

/// The remote heap must be open. Returns why `malloc` cannot use it, or nothing.
std::string share_heap();

}  // namespace tilecast::hosted
