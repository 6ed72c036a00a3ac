load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "bare",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/configuration",
        "//lib/cxx",
        "//lib/cxx/calls",
        "//lib/runtime",
        "//lib/small",
    ],
)
