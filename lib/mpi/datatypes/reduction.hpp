// An operator with the datatype that it is applied to, as the runtime's combiner of packed data.
#pragma once

#include "lib/mpi/datatypes/data.hpp"

namespace tilecast::mpi {

struct Operation : Object {
  static constexpr Kind own_kind = Kind::operation;

  Operation() : Object(own_kind) {}

  const char* name = "the program's operator";
  /// An index of `Datatype::kernels`, or past those for all other operators.
  std::size_t builtin = builtin_operators;
  MPI_User_function* function = nullptr;
  bool commutative = true;
};

/// By the handle's distance from MPI_OP_NULL.
[[gnu::visibility("hidden")]] extern std::array<Operation*, 32> predefined_operations;
void make_predefined_operations();

Operation& programs_operation_of(MPI_Op handle);

inline Operation& operation_of(MPI_Op handle) {
  const std::uintptr_t index = number_of(handle) - number_of(MPI_OP_NULL);
  if (index < predefined_operations.size() && predefined_operations[index] != nullptr) {
    return *predefined_operations[index];
  }
  return programs_operation_of(handle);
}

class Reduction {
 public:
  /// It fails if the operator does not apply to the type. Both must outlive it.
  Reduction(Operation& operation, Datatype& type) : operation_(&operation), unit_(type.element) {
    if (operation.builtin < builtin_operators && unit_ != nullptr) {
      kernel_ = unit_->kernels[operation.builtin];
    }
    if (kernel_ == nullptr) take_programs_function(type);
  }

  [[nodiscard]] Operation& operation() const { return *operation_; }
  /// True if the combiner does not refer to this object.
  [[nodiscard]] bool is_direct() const {
    return kernel_ != nullptr && unit_->size == unit_->extent;
  }

  [[nodiscard]] mpb::Combiner combiner() const {
    const bool floating = unit_->element == nullptr || unit_->element->floating;
    return {.kernel = is_direct() ? kernel_ : combine_unpacked,
            .context = is_direct() ? nullptr : this,
            .element_bytes = static_cast<std::size_t>(unit_->size > 0 ? unit_->size : 1),
            .arithmetic = floating ? mpb::Arithmetic::floating : mpb::Arithmetic::integer,
            .commutative = operation_->commutative};
  }

  /// For packed data: right = left op right.
  void apply(const std::byte* left, std::span<std::byte> right) const;

 private:
  void take_programs_function(Datatype& type);
  static void combine_unpacked(std::byte* out, const std::byte* left, const std::byte* right,
                               std::size_t count, const void* context);

  Operation* operation_;
  Datatype* unit_;  ///< What is combined as one element.
  mpb::Combiner::Kernel kernel_ = nullptr;
};

}  // namespace tilecast::mpi
