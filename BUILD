# What another workspace depends on: @tilecast//:tilecast, @tilecast//:rcce and @tilecast//:shmem.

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
