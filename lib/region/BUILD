load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "region",
    hdrs = ["include/tilecast_region.h"],
    includes = ["include"],
)

# It is installed beside the headers of each C interface.
[filegroup(
    name = "for_" + interface,
    srcs = ["include/tilecast_region.h"],
    visibility = ["//tools/package:__pkg__"],
) for interface in [
    "mpi",
    "rcce",
    "shmem",
]]
