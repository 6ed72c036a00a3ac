// Defines OpenSHMEM's functions, in the families in which shmem/functions.h declares them. Each is
// one expression, which may use `site`, and in a function with a context `ctx`. The definition has
// the name pshmem_NAME. shmem_NAME is a weak alias of it, which a profiler may replace.
#pragma once

#include "lib/shmem/calls/process.hpp"
#include "shmem.h"

/// In a function without a context, this is its `ctx`.
static tilecast_shmem_context* const ctx = SHMEM_CTX_DEFAULT;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists of parameters.
#define UNPARENTHESISE(...) __VA_ARGS__

#define DEFINE_NAMED(RESULT, NAME, PARAMETERS, ...)                                        \
  RESULT p##NAME PARAMETERS {                                                              \
    [[maybe_unused]] const tilecast::entry::Site site{#NAME, __builtin_return_address(0)}; \
    return __VA_ARGS__;                                                                    \
  }                                                                                        \
  [[gnu::weak, gnu::alias("p" #NAME)]] RESULT NAME PARAMETERS;

#define DEFINE(RESULT, NAME, PARAMETERS, ...) \
  DEFINE_NAMED(RESULT, shmem_##NAME, PARAMETERS, __VA_ARGS__)

#define DEFINE_WITH_CTX(RESULT, NAME, PARAMETERS, ...) \
  DEFINE(RESULT, NAME, PARAMETERS, __VA_ARGS__)        \
  DEFINE(RESULT, ctx_##NAME, (shmem_ctx_t ctx, UNPARENTHESISE PARAMETERS), __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
