load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "mpi",
    srcs = [
        "cluster.cc",
        "courier.hpp",
        "crossing.cc",
        "crossing.hpp",
        "relay.hpp",
        "wire.cc",
        "wire.hpp",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//collectives/algorithms",
        "//lib:api",
        "//lib:tilecast",
        "@mpi",
    ],
)
