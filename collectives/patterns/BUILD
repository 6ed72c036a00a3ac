load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "patterns",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//collectives/schedule",
        "//mpb/port",
        "//mpb/topology",
    ],
)
