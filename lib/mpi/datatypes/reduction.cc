#include "lib/mpi/datatypes/reduction.hpp"

#include <algorithm>
#include <initializer_list>

#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

/// The bytes that one call of the program's function gets, unless one element has more.
constexpr std::size_t batch_bytes = 16 << 10;

/// Packed elements in their datatype's own layout, and aligned as the program's would be.
class Unpacked {
 public:
  Unpacked(const std::byte* from, MPI_Count count, Datatype& type) : data_{0, count, &type} {
    constexpr MPI_Aint alignment = alignof(std::max_align_t);
    const Run reach = reach_of(data_);
    const MPI_Aint gap = reach.first & (alignment - 1);
    // The program's function may assign whole structs, padding and all.
    memory_ = Bytes(reach.bytes + 3 * alignment);
    data_.origin = reinterpret_cast<MPI_Aint>(memory_.data()) + alignment + gap - reach.first;
    unpack({from, data_.bytes()}, data_);
  }

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] std::byte* origin() const { return reinterpret_cast<std::byte*>(data_.origin); }

 private:
  Data data_;
  Bytes memory_;
};

}  // namespace

constinit std::array<Operation*, 32> predefined_operations{};

#define NAMED(HANDLE) std::pair(HANDLE, #HANDLE)

void make_predefined_operations() {
  std::size_t index = 0;
  for (const auto& [handle, name] : std::initializer_list<std::pair<MPI_Op, const char*>>{
           NAMED(MPI_SUM), NAMED(MPI_PROD), NAMED(MPI_MIN), NAMED(MPI_MAX), NAMED(MPI_BAND),
           NAMED(MPI_BOR), NAMED(MPI_BXOR), NAMED(MPI_LAND), NAMED(MPI_LOR), NAMED(MPI_LXOR),
           NAMED(MPI_MINLOC), NAMED(MPI_MAXLOC), NAMED(MPI_REPLACE), NAMED(MPI_NO_OP)}) {
    auto* const operation = new Operation;
    operation->predefine(handle);
    operation->name = name;
    operation->builtin = index++;
    operation->commutative = operation->builtin < builtin_operators;
    predefined_operations.at(number_of(handle) - number_of(MPI_OP_NULL)) = operation;
  }
}

Operation& programs_operation_of(MPI_Op handle) {
  if (auto* const found = find<Operation>(handle)) return *found;
  fail_handle(MPI_ERR_OP, "operator", "MPI_OP_NULL", handle == MPI_OP_NULL);
}

void Reduction::take_programs_function(Datatype& type) {
  unit_ = &type;
  if (operation_->function != nullptr) return;
  if (operation_->builtin >= builtin_operators) {
    fail(MPI_ERR_OP, "%s is only for one-sided calls", operation_->name);
  }
  if (type.size == 0) return;
  fail(MPI_ERR_OP, "%s does not apply to %s", operation_->name,
       type.element != nullptr ? type.element->name.c_str() : "a datatype of mixed types");
}

void Reduction::combine_unpacked(std::byte* out, const std::byte* left, const std::byte* right,
                                 std::size_t count, const void* context) {
  const auto& self = *static_cast<const Reduction*>(context);
  Datatype& type = *self.unit_;
  const auto each = static_cast<std::size_t>(type.size);
  const auto spacing = std::max(each, static_cast<std::size_t>(std::abs(type.extent)));
  const std::size_t batch = std::max<std::size_t>(batch_bytes / spacing, 1);
  for (std::size_t done = 0; done < count; done += batch) {
    int length = static_cast<int>(std::min(batch, count - done));
    const Unpacked in(left + done * each, length, type);
    const Unpacked in_out(right + done * each, length, type);
    if (self.kernel_ != nullptr) {
      self.kernel_(in_out.origin(), in.origin(), in_out.origin(), static_cast<std::size_t>(length),
                   nullptr);
    } else {
      auto* handle = static_cast<MPI_Datatype>(type.handle());
      self.operation_->function(in.origin(), in_out.origin(), &length, &handle);
    }
    pack(in_out.data(), out + done * each);
  }
}

void Reduction::apply(const std::byte* left, std::span<std::byte> right) const {
  if (right.empty()) return;
  const mpb::Combiner how = combiner();
  how.kernel(right.data(), left, right.data(), right.size() / how.element_bytes, how.context);
}

DEFINE(Op_create, (MPI_User_function * function, int commutative, MPI_Op* made), {
  if (function == nullptr) fail(MPI_ERR_ARG, "the function is a null pointer");
  const Ref<Operation> operation = new Operation;
  operation->function = function;
  operation->commutative = commutative != 0;
  operation->publish(AT(made));
})

DEFINE(Op_free, (MPI_Op * op), {
  Operation& operation = operation_of(AT(op));
  if (operation.is_predefined()) fail(MPI_ERR_OP, "%s cannot be freed", operation.name);
  operation.withdraw(MPI_ERR_OP);
  *op = MPI_OP_NULL;
})

DEFINE(Op_commutative, (MPI_Op op, int* commutative),
       AT(commutative) = operation_of(op).commutative ? 1 : 0)

DEFINE(Reduce_local, (const void* input, void* output, int count, MPI_Datatype type, MPI_Op op), {
  const Data left = data_of(input, count, type);
  const Data right = data_of(output, count, type);
  const Reduction reduction(operation_of(op), *left.type);
  if (input == output && left.bytes() > 0) fail(MPI_ERR_BUFFER, "both buffers are the same");
  if (left.is_contiguous()) {
    reduction.apply(left.span().data(), right.span());
  } else {
    const Bytes result = packed(right);
    reduction.apply(packed(left).data(), result.span());
    unpack(result.span(), right);
  }
})

}  // namespace tilecast::mpi
