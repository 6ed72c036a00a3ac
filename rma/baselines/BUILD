load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "baselines",
    hdrs = glob(["*.hpp"]),
    deps = ["//rma/access"],
)
