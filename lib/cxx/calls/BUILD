load("//tools:rules.bzl", "LATENCY_COPTS", "portable_library")

portable_library(
    name = "calls",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/hash",
        "//collectives/patterns",
        "//collectives/schedule",
        "//lib/cxx/include",
        "//lib/runtime",
    ],
)
