load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "schedule",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//base/text",
        "//collectives/operations",
        "//mpb/port",
        "//rma/group",
    ],
)
