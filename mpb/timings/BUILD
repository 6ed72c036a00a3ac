load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "timings",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/text",
        "//mpb/port",
    ],
)
