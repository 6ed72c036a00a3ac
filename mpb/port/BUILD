load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "port",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/text",
        "//mpb/topology",
    ],
)
