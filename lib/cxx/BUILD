load("//tools:rules.bzl", "portable_library")

# The whole C++ interface, for start-up code.
portable_library(
    name = "cxx",
    deps = [
        "//lib/cxx/calls",
        "//lib/cxx/kernels",
        "//lib/cxx/streams",
    ],
)
