load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "access",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//base/text",
        "//mpb/port",
    ],
)
