load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "hash",
    hdrs = glob(["*.hpp"]),
)
