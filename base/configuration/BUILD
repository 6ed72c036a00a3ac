load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "configuration",
    hdrs = ["configuration.hpp"],
)
