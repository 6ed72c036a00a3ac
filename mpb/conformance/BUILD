load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "conformance",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/text",
        "//mpb/port",
    ],
)
