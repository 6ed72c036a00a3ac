load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "messages",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//mpb/port",
        "//rma/access",
        "//rma/memory",
    ],
)
