load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "validate",
    srcs = ["measurements.cc"],
    hdrs = ["measurements.hpp"],
    visibility = [
        "//cli:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//emulator:fibers",
        "//rma/messages:rendezvous",
    ],
)
