#include "lib/mpi/datatypes/datatype.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tilecast::mpi {
namespace {

[[noreturn]] void fail_overflow() {
  fail(MPI_ERR_VALUE_TOO_LARGE, "a size or a displacement is more than an MPI_Aint can hold");
}

class Bounds {
 public:
  /// Adds `count` ranges of `length` bytes, each `step` after the one before.
  void add(MPI_Aint first, MPI_Aint length, MPI_Count count, MPI_Aint step) {
    const MPI_Aint last = product(count - 1, step);
    lower_ = std::min(lower_, sum(first, std::min<MPI_Aint>(last, 0)));
    upper_ = std::max(upper_, sum(sum(first, length), std::max<MPI_Aint>(last, 0)));
    empty_ = false;
  }

  /// Those of `count` copies of all that has been added.
  void repeat(MPI_Count count, MPI_Aint step, MPI_Aint& lower_bound, MPI_Aint& extent) const {
    if (empty_) return;
    Bounds all;
    all.add(lower_, length(), count, step);
    lower_bound = all.lower_;
    extent = all.length();
  }

 private:
  [[nodiscard]] MPI_Aint length() const { return sum(upper_, product(lower_, -1)); }

  bool empty_ = true;
  MPI_Aint lower_ = std::numeric_limits<MPI_Aint>::max();
  MPI_Aint upper_ = std::numeric_limits<MPI_Aint>::min();
};

void set_bounds(Datatype& made, const std::vector<Datatype::Block>& blocks) {
  Bounds bounds;
  Bounds true_bounds;
  for (const auto& [displacement, count, type] : blocks) {
    if (count == 0) continue;
    made.alignment = std::max(made.alignment, type->alignment);
    bounds.add(sum(displacement, type->lower_bound), type->extent, count, type->extent);
    if (type->size == 0) continue;
    true_bounds.add(sum(displacement, type->true_lower_bound), type->true_extent, count,
                    type->extent);
  }
  bounds.repeat(made.repeats, made.stride, made.lower_bound, made.extent);
  true_bounds.repeat(made.repeats, made.stride, made.true_lower_bound, made.true_extent);
}

void add_up_blocks(Datatype& made) {
  if (made.blocks.empty()) return;
  const Datatype::Block& first = made.blocks.front();
  const MPI_Aint start = first.displacement + first.type->true_lower_bound;
  made.basic = first.type->basic;
  made.element = first.type->element;
  for (const auto& [displacement, count, type] : made.blocks) {
    made.dense = made.dense && type->is_contiguous(count) &&
                 displacement + type->true_lower_bound - start == made.size;
    made.size = sum(made.size, product(count, type->size));
    made.basic_count += count * type->basic_count;
    if (type->basic != made.basic) made.basic = nullptr;
    if (type->element != made.element) made.element = nullptr;
  }
  made.dense = made.dense && (made.repeats == 1 || made.stride == made.size);
  made.size = product(made.size, made.repeats);
  made.basic_count *= made.repeats;
  made.label = made.basic != nullptr ? made.basic->label : mixed_label;
}

}  // namespace

MPI_Aint product(MPI_Aint one, MPI_Aint other) {
  MPI_Aint result = 0;
  if (__builtin_mul_overflow(one, other, &result)) fail_overflow();
  return result;
}

MPI_Aint sum(MPI_Aint one, MPI_Aint other) {
  MPI_Aint result = 0;
  if (__builtin_add_overflow(one, other, &result)) fail_overflow();
  return result;
}

Ref<Datatype> make_datatype(std::vector<Datatype::Block> blocks, MPI_Count repeats,
                            MPI_Aint stride) {
  Ref<Datatype> made = new Datatype;
  if (repeats == 0) return made;
  made->repeats = repeats;
  made->stride = stride;
  set_bounds(*made, blocks);
  std::erase_if(blocks,
                [](const auto& block) { return block.count == 0 || block.type->size == 0; });
  made->blocks = std::move(blocks);
  add_up_blocks(*made);
  return made;
}

void pad_to_alignment(Datatype& type) {
  const MPI_Aint excess = type.extent % type.alignment;
  if (excess > 0) type.extent = sum(type.extent, type.alignment - excess);
}

Datatype& other_datatype_of(MPI_Datatype handle) {
  if (auto* const found = find<Datatype>(handle)) return *found;
  if (Datatype* const made = make_predefined_datatype(handle)) return *made;
  fail_handle(MPI_ERR_TYPE, "datatype", "MPI_DATATYPE_NULL", handle == MPI_DATATYPE_NULL);
}

}  // namespace tilecast::mpi
