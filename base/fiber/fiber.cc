// Fibers on Boost.Context. This is the only file that sees it.
#include "base/fiber/fiber.hpp"

#include <cxxabi.h>

#include <boost/context/fiber.hpp>
#include <cfenv>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#endif

/// Weak, because a program may have AddressSanitizer although the library was built without it.
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);

namespace tilecast::base {
namespace {

namespace context = boost::context;

/// The exceptions that a thread is throwing and handling, as the Itanium C++ ABI lays them out.
/// Each fiber needs its own, since a core may wait inside a handler or a destructor.
struct Exceptions {
  void* caught = nullptr;
  unsigned int uncaught = 0;
};

/// Keeps one side's floating-point environment while the other side runs.
class SavedFloatingPoint {
 public:
#ifdef __x86_64__
  // Boost switches all of it but the x87's exception flags, which are seldom set.
  SavedFloatingPoint() {
    constexpr std::uint16_t exception_flags = 0x3f;
    std::uint16_t status = 0;
    asm volatile("fnstsw %0" : "=a"(status));
    saved_ = (status & exception_flags) != 0;
    if (!saved_) return;
    std::fegetenv(&environment_);
    asm volatile("fnclex");
  }
#else
  SavedFloatingPoint() { std::fegetenv(&environment_); }
#endif

  void restore() const {
    if (saved_) std::fesetenv(&environment_);
  }

 private:
  bool saved_ = true;
  std::fenv_t environment_;
};

/// The stack belongs to the fiber's creator.
struct BorrowedStack {
  void deallocate(context::stack_context& /*stack*/) {}
};

/// The stack that is not running. AddressSanitizer must be told of each change.
struct OtherStack {
  const void* bottom = nullptr;
  std::size_t size = 0;

#ifdef __SANITIZE_ADDRESS__
  void start_switch(void** frames) const { __sanitizer_start_switch_fiber(frames, bottom, size); }
  void finish_switch(void* frames) { __sanitizer_finish_switch_fiber(frames, &bottom, &size); }
  /// What the frames above `lowest` point to is lost on purpose, and so no leak to report.
  void abandon(const void* lowest) const {
    constexpr std::ptrdiff_t switch_words = 512;  // The switch saves registers below the frame.
    const auto* const top = static_cast<const void* const*>(bottom) + size / sizeof(void*);
    const auto* word = static_cast<const void* const*>(lowest) - switch_words;
    ASAN_UNPOISON_MEMORY_REGION(word, static_cast<std::size_t>(top - word) * sizeof(void*));
    for (; word < top; ++word) __lsan_ignore_object(*word);
  }
#else
  void start_switch(void** /*frames*/) const {}
  void finish_switch(void* /*frames*/) {}
  void abandon(const void* /*lowest*/) const {}
#endif
};

}  // namespace

struct Fiber::State {
  // In a union, so that its destructor, which would unwind the stack, never runs.
  union {
    context::fiber other;  ///< The fiber while it is suspended, and its resumer while it runs.
  };
  std::function<void()> body;
  OtherStack other_stack;
  Exceptions* thread_exceptions = nullptr;  ///< Of the thread that resumed it last.

  std::byte* top = nullptr;
  std::vector<std::byte> saved_frames;

  State() : other() {}
  ~State() {}  // NOLINT(modernize-use-equals-default): the default would be deleted.

  void switch_context() {
    // Each side keeps its exceptions on its own stack and switches with none. Boost 1.88 and later
    // save and restore them too, which then changes nothing.
    const Exceptions own = std::exchange(*thread_exceptions, {});
    const SavedFloatingPoint floating_point;
    void* frames = nullptr;
    other_stack.start_switch(&frames);
    context::fiber from = std::move(other).resume();
    other.swap(from);
    other_stack.finish_switch(frames);
    floating_point.restore();
    *thread_exceptions = own;
  }
};

Fiber::Fiber(std::span<std::byte> stack, std::function<void()> body)
    : state_(std::make_unique<State>()), frame_(stack.data() + stack.size() - 1024) {
  State& state = *state_;
  state.body = std::move(body);
  state.top = stack.data() + stack.size();
  state.other_stack = {stack.data(), stack.size()};
  context::stack_context bounds;
  bounds.size = stack.size();
  bounds.sp = stack.data() + stack.size();
  state.other =
      context::fiber(std::allocator_arg, context::preallocated(bounds.sp, bounds.size, bounds),
                     BorrowedStack(), [&state](context::fiber&& resumer) {
                       state.other = std::move(resumer);
                       state.other_stack.finish_switch(nullptr);
                       state.body();
                       return std::move(state.other);
                     });
}

Fiber::~Fiber() { state_->other_stack.abandon(frame_); }

void Fiber::resume() {
  // Among many fibers the frames have left the cache, and returns would miss them one by one.
  constexpr std::ptrdiff_t line = 64;
#pragma GCC unroll 16
  for (std::ptrdiff_t at = -2 * line; at < 14 * line; at += line) {
    __builtin_prefetch(frame_ + at);
  }
  state_->thread_exceptions = reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
  state_->switch_context();
}

void Fiber::suspend() {
  frame_ = static_cast<const std::byte*>(__builtin_frame_address(0));
  state_->switch_context();
}

void Fiber::save_frames() {
  // A suspended context is its stack pointer: Boost keeps the registers on the stack.
  static_assert(sizeof(context::fiber) == sizeof(std::byte*));
  std::byte* lowest = nullptr;
  std::memcpy(static_cast<void*>(&lowest), static_cast<const void*>(&state_->other), sizeof lowest);
  if (__asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(lowest, static_cast<std::size_t>(state_->top - lowest));
  }
  state_->saved_frames.assign(lowest, state_->top);
}

void Fiber::restore_frames() {
  const std::vector<std::byte>& frames = state_->saved_frames;
  std::memcpy(state_->top - frames.size(), frames.data(), frames.size());
}

}  // namespace tilecast::base
