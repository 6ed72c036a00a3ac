load("//tools:rules.bzl", "hosted_library", "program")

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

program(
    name = "scale",
    srcs = ["scale.cc"],
    deps = [
        "//lib/emulated",
        "//third_party:fmt",
    ],
)
