load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "shared_library")

shared_library(
    name = "libtilecast-shmem.so",
    exports = "exports.ld",
    deps = ["//lib/shmem/hosted"],
)

cc_library(
    name = "shmem",
    srcs = [":libtilecast-shmem.so"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib/region",
        "//lib/shmem/include",
    ],
)
