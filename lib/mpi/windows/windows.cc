// The functions that make and free windows and their memory, and that ask about them.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "base/mapping/sparse_memory.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/objects/info.hpp"
#include "lib/mpi/objects/remote_block.hpp"
#include "lib/mpi/windows/server.hpp"
#include "lib/start/launch/start.hpp"

namespace tilecast::mpi {
namespace {

std::size_t size_of(MPI_Aint bytes) {
  if (bytes < 0) fail(MPI_ERR_SIZE, "the size %td is negative", bytes);
  return static_cast<std::size_t>(bytes);
}

std::size_t alignment_in(MPI_Info info) {
  constexpr std::size_t most = 2 << 20;
  const std::string text = hint_in(info, "mpi_minimum_memory_alignment");
  const std::size_t wanted = std::strtoul(text.c_str(), nullptr, 10);
  return std::has_single_bit(wanted) && wanted <= most ? wanted : 1;
}

std::byte* pointer_to(mpb::Address address) {
  return process.backend->access().pointer_to(address);
}

/// Nowhere unless other cores can reach it, as they can the blocks of MPI_Alloc_mem and
/// --shared-heap.
mpb::Address address_of(const std::byte* first) {
  if (!hosted::attach_remote_memory().contains(first)) return {};
  const std::byte* const own = process.backend->access().own(mpb::Space::remote);
  return {process.world->rank, number_of(first) - number_of(own), mpb::Space::remote};
}

/// Those of MPI_Alloc_mem.
std::map<const void*, mpb::Address>& blocks() {
  static auto* const all = new std::map<const void*, mpb::Address>;
  return *all;
}

/// The parts follow each other in the memory of rank 0.
void allocate_shared(Call& call, const Communicator& parent, Window& window,
                     std::size_t alignment) {
  if (parent.size > 1 && !process.backend->chip().capabilities.coherent) {
    fail(MPI_ERR_RMA_SHARED,
         "the cores of this chip share no coherent memory, as MPI_Comm_split_type tells");
  }
  const auto count = static_cast<std::size_t>(parent.size);
  std::vector<MPI_Aint> sizes(count, window.own.bytes);
  call.allgather(parent.team, sizes.data(), sizeof sizes[0]);
  if (parent.rank == 0) {
    window.allocation = allocate_remote(
        size_of(std::accumulate(sizes.begin(), sizes.end(), MPI_Aint{0}, sum)), alignment);
  }
  std::vector<mpb::Address> firsts(count, window.allocation);
  call.allgather(parent.team, firsts.data(), sizeof firsts[0]);
  window.own.memory =
      firsts.front() +
      size_of(std::accumulate(sizes.begin(), sizes.begin() + parent.rank, MPI_Aint{0}));
}

struct WindowArguments {
  int flavour;
  void* base = nullptr;
  MPI_Aint bytes = 0;
  int unit = 1;
};

/// Returns the start of this rank's part.
void* make_window(Site site, MPI_Comm handle, const WindowArguments& arguments, MPI_Info info,
                  MPI_Win& made) {
  Communicator& parent = communicator_of(handle);
  const std::size_t alignment = alignment_in(info);
  const std::size_t bytes = size_of(arguments.bytes);
  if (arguments.unit < 1)
    fail(MPI_ERR_DISP, "the displacement unit %d is not positive", arguments.unit);
  if (arguments.flavour == MPI_WIN_FLAVOR_CREATE && arguments.base == nullptr && bytes > 0) {
    fail(MPI_ERR_BASE, "a window of %zu bytes begins at a null pointer", bytes);
  }
  Call call(site, parent.team, mpb::CallKind::collective);
  const Ref<Window> window = new Window;
  window->rank = parent.rank;
  window->size = parent.size;
  window->flavour = arguments.flavour;
  Part& own = window->own;
  own.bytes = arguments.bytes;
  own.unit = arguments.unit;
  own.window = window->handle();
  if (arguments.flavour == MPI_WIN_FLAVOR_SHARED) allocate_shared(call, parent, *window, alignment);
  if (arguments.flavour == MPI_WIN_FLAVOR_ALLOCATE) {
    own.memory = window->allocation = allocate_remote(bytes, alignment);
  }
  window->base = own.memory ? pointer_to(own.memory) : static_cast<std::byte*>(arguments.base);
  if (arguments.flavour == MPI_WIN_FLAVOR_CREATE) own.memory = address_of(window->base);
  own.lock = allocate_remote(lock_bytes);
  window->members = make_child(&call, parent, parent.cores());
  if (arguments.flavour == MPI_WIN_FLAVOR_DYNAMIC || (!own.memory && bytes > 0))
    start_serving(*window);

  window->targets = std::vector<Target>(static_cast<std::size_t>(parent.size));
  window->parts.assign(window->targets.size(), own);
  call.allgather(parent.team, window->parts.data(), sizeof own);
  window->publish(made);
  return window->base;
}

void free_window(Site site, Window& window) {
  require_no_epoch(window);
  if (window.fence == Window::Fence::used) {
    fail(MPI_ERR_RMA_SYNC, "no MPI_Win_fence has ended the last accesses");
  }
  delete_attributes(window);
  Call(site, window.team(), mpb::CallKind::collective).barrier(window.team());
  Call call(site);
  call.mark_as(CallPart::extra);
  if (window.served) stop_serving(call, window);
  release_remote(window.own.lock);
  if (window.allocation) release_remote(window.allocation);
  window.withdraw(MPI_ERR_WIN);
}

Window& dynamic_window_of(MPI_Win handle) {
  Window& window = window_of(handle);
  if (window.flavour != MPI_WIN_FLAVOR_DYNAMIC)
    fail(MPI_ERR_RMA_FLAVOR, "the window is not dynamic");
  return window;
}

bool get_any_attribute(Window& window, int key, void* value) {
  static int model = MPI_WIN_UNIFIED;
  if (key < MPI_WIN_BASE || key > MPI_WIN_MODEL) return get_attribute(window, key, value);
  // In the order of their keys.
  const std::array<void*, 5> values{window.base, &window.own.unit, &window.own.bytes,
                                    &window.flavour, &model};
  AT(static_cast<void**>(value)) = values.at(static_cast<std::size_t>(key - MPI_WIN_BASE));
  return true;
}

}  // namespace

Window& window_of(MPI_Win handle) {
  auto* const found = find<Window>(handle);
  if (found != nullptr && found->is_published()) return *found;
  fail_handle(MPI_ERR_WIN, "window", "MPI_WIN_NULL", handle == MPI_WIN_NULL);
}

DEFINE(Alloc_mem, (MPI_Aint size, MPI_Info info, void* base), {
  void*& first = AT(static_cast<void**>(base));
  const Call call(site);
  const mpb::Address block = allocate_remote(size_of(size), alignment_in(info));
  first = pointer_to(block);
  blocks()[first] = block;
})

DEFINE(Free_mem, (void* base), {
  const auto block = blocks().extract(base);
  if (!block && base != nullptr) {
    fail(MPI_ERR_BASE, "the pointer is no block of MPI_Alloc_mem, or that has been freed");
  }
  const Call call(site);
  if (block) release_remote(block.mapped());
})

DEFINE(Win_create,
       (void* base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win* made),
       make_window(site, comm, {MPI_WIN_FLAVOR_CREATE, base, size, unit}, info, AT(made)))

DEFINE(Win_allocate,
       (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base, MPI_Win* made), {
         void*& first = AT(static_cast<void**>(base));
         first = make_window(site, comm, {MPI_WIN_FLAVOR_ALLOCATE, nullptr, size, unit}, info,
                             AT(made));
       })

DEFINE(Win_allocate_shared,
       (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base, MPI_Win* made), {
         void*& first = AT(static_cast<void**>(base));
         first =
             make_window(site, comm, {MPI_WIN_FLAVOR_SHARED, nullptr, size, unit}, info, AT(made));
       })

DEFINE(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win* made),
       make_window(site, comm, {MPI_WIN_FLAVOR_DYNAMIC}, info, AT(made)))

DEFINE(Win_free, (MPI_Win * win), {
  free_window(site, window_of(AT(win)));
  *win = MPI_WIN_NULL;
})

// A part that this rank's loads cannot reach has the size 0.
DEFINE(Win_shared_query, (MPI_Win win, int rank, MPI_Aint* size, int* unit, void* base), {
  const Window& window = window_of(win);
  if (window.flavour == MPI_WIN_FLAVOR_DYNAMIC) fail(MPI_ERR_RMA_FLAVOR, "the window is dynamic");
  std::size_t index = rank == MPI_PROC_NULL ? 0 : window.index_of(rank);
  while (rank == MPI_PROC_NULL && window.parts[index].bytes == 0 &&
         index + 1 < window.parts.size()) {
    ++index;
  }
  const Part& part = window.parts[index];
  void* first = std::cmp_equal(index, window.rank) && part.bytes > 0 ? window.base : nullptr;
  if (first == nullptr && part.memory && part.bytes > 0) first = pointer_to(part.memory);
  AT(static_cast<void**>(base)) = first;
  AT(size) = first != nullptr ? part.bytes : 0;
  AT(unit) = part.unit;
})

DEFINE(Win_attach, (MPI_Win win, void* base, MPI_Aint size), {
  std::map<MPI_Aint, MPI_Aint>& attached = dynamic_window_of(win).attached;
  const auto first = reinterpret_cast<MPI_Aint>(base);
  const MPI_Aint end = sum(first, static_cast<MPI_Aint>(size_of(size)));
  const auto after = attached.lower_bound(end);
  if (size > 0 && after != attached.begin() && std::prev(after)->second > first) {
    fail(MPI_ERR_RMA_ATTACH, "some of these %td bytes are attached already", size);
  }
  attached[first] = std::max(attached[first], end);
})

DEFINE(Win_detach, (MPI_Win win, const void* base), {
  if (dynamic_window_of(win).attached.erase(reinterpret_cast<MPI_Aint>(base)) == 0) {
    fail(MPI_ERR_BASE, "no attached memory begins there");
  }
})

DEFINE(Win_get_group, (MPI_Win win, MPI_Group* group),
       publish_group(window_of(win).members->cores(), AT(group)))

DEFINE(Win_set_name, (MPI_Win win, const char* name), set_name(window_of(win), name))

DEFINE(Win_get_name, (MPI_Win win, char* name, int* length),
       AT(length) = copy_text(win == MPI_WIN_NULL ? std::string_view("MPI_WIN_NULL")
                                                  : window_of(win).name,
                              name, MPI_MAX_OBJECT_NAME))

// No hint has any effect on a window that exists, so none is kept.
DEFINE(Win_set_info, (MPI_Win win, MPI_Info info), {
  window_of(win);
  require_info(info);
})

DEFINE(Win_get_info, (MPI_Win win, MPI_Info* info), {
  window_of(win);
  Ref(new Info)->publish(AT(info));
})

DEFINE(Win_create_errhandler, (MPI_Win_errhandler_function * function, MPI_Errhandler* made),
       make_error_handler(Kind::window, reinterpret_cast<ErrorHandler::Function*>(function),
                          AT(made)))

DEFINE(Win_set_errhandler, (MPI_Win win, MPI_Errhandler handler),
       set_error_handler(window_of(win), handler))

DEFINE(Win_get_errhandler, (MPI_Win win, MPI_Errhandler* handler),
       get_error_handler(window_of(win), AT(handler)))

DEFINE(Win_call_errhandler, (MPI_Win win, int code), call_error_handler(site, window_of(win), code))

DEFINE(Win_create_keyval,
       (MPI_Win_copy_attr_function * on_copy, MPI_Win_delete_attr_function* on_delete, int* key,
        void* state),
       AT(key) = make_key(Kind::window, on_copy, on_delete, state))

DEFINE(Win_free_keyval, (int* key), free_key(Kind::window, AT(key)))

DEFINE(Win_set_attr, (MPI_Win win, int key, void* value), set_attribute(window_of(win), key, value))

DEFINE(Win_get_attr, (MPI_Win win, int key, void* value, int* flag),
       AT(flag) = get_any_attribute(window_of(win), key, value) ? 1 : 0)

DEFINE(Win_delete_attr, (MPI_Win win, int key), delete_attribute(window_of(win), key))

}  // namespace tilecast::mpi
