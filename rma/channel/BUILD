load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "channel",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//mpb/port",
        "//rma/access",
        "//rma/group",
    ],
)
