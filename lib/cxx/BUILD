load("//tools:rules.bzl", "portable_library")

# The whole C++ interface, for start-up code.
portable_library(
    name = "cxx",
    deps = [
        "//collectives/kernels",
        "//lib/cxx/calls",
        "//lib/cxx/streams",
    ],
)
