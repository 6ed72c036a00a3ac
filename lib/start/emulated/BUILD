load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "emulated",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/mapping",
        "//base/memory",
        "//collectives/planner",
        "//collectives/plugins",
        "//collectives/schedule",
        "//emulator/hosts",
        "//emulator/port",
        "//lib/cxx",
        "//lib/cxx/include",
        "//lib/runtime",
        "//lib/start/attachment",
        "//lib/start/launch",
    ],
)
