load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "environment",
    srcs = ["environment.cc"],
    hdrs = ["environment.hpp"],
    deps = [
        "//base/version",
        "//lib/shmem/include",
    ],
)

hosted_library(
    name = "hosted",
    srcs = glob(
        ["*.cc"],
        exclude = ["environment.cc"],
    ),
    copts = LATENCY_COPTS,
    deps = [
        ":environment",
        "//base/mapping",
        "//lib/entry",
        "//lib/runtime",
        "//lib/shmem/calls",
        "//lib/shmem/typed",
        "//lib/start/hosted",
        "//lib/start/launch",
        "//lib/start/statics",
    ],
    alwayslink = True,
)
