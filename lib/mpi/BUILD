load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "shared_library")

shared_library(
    name = "libmpi_abi.so.1",
    exports = "exports.ld",
    deps = [
        "//lib/mpi/collectives",
        "//lib/mpi/communicators",
        "//lib/mpi/environment",
        "//lib/mpi/windows",
    ],
)

cc_library(
    name = "mpi",
    srcs = [":libmpi_abi.so.1"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib/mpi/include",
        "//lib/region",
    ],
)
