# What another workspace depends on: @tilecast//:tilecast, :rcce, :shmem, :mpi_abi, :count and
# :algorithm.

package(default_visibility = ["//visibility:public"])

exports_files(["README.md"])

alias(
    name = "tilecast",
    actual = "//lib:tilecast",
)

alias(
    name = "rcce",
    actual = "//lib/rcce",
)

alias(
    name = "shmem",
    actual = "//lib/shmem",
)

alias(
    name = "mpi_abi",
    actual = "//lib/mpi",
)

alias(
    name = "count",
    actual = "//emulator/count",
)

alias(
    name = "algorithm",
    actual = "//collectives/plugins:include",
)
