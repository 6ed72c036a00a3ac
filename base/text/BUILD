load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "text",
    hdrs = glob(["*.hpp"]),
    deps = ["//base/configuration"],
)
