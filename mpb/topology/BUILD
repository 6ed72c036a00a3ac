load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "topology",
    hdrs = glob(["*.hpp"]),
)
