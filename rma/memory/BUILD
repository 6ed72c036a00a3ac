load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "memory",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//rma/access",
    ],
)
