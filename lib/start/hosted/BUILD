load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "hosted",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/mapping",
        "//collectives/plugins",
        "//lib/cxx/calls",
        "//lib/cxx/include",
        "//lib/runtime",
        "//lib/start/emulated",
        "//lib/start/heap",
        "//lib/start/launch",
        "//lib/start/launch:fork_server",
        "//lib/start/native",
        "//lib/start/preload",
    ],
)
