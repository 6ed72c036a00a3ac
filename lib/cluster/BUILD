load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "cluster",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    visibility = ["//visibility:public"],
    deps = [
        "//collectives/operations",
        "//lib:tilecast",
        "//lib/cxx/calls",
        "//lib/runtime",
        "@mpi",
    ],
)
