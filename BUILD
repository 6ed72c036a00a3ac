# What another workspace depends on: @tilecast//:tilecast, :rcce, :shmem and :mpi_abi.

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
