load("//tools:rules.bzl", "LATENCY_COPTS", "portable_library")

portable_library(
    name = "streams",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/hash",
        "//lib/cxx/calls",
        "//lib/cxx/include",
        "//lib/runtime",
        "//mpb/port",
        "//rma/access",
    ],
)
