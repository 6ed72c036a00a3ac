load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "messages",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/hash",
        "//base/memory",
        "//mpb/port",
        "//rma/access",
        "//rma/channel",
        "//rma/memory",
    ],
)
