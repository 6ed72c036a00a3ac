load("//tools:rules.bzl", "hosted_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//lib:__subpackages__",
    "//tests:__subpackages__",
])

hosted_library(
    name = "emulated",
    srcs = [
        "core.cc",
        "core.hpp",
        "simulate.cc",
    ],
    hdrs = ["simulate.hpp"],
    deps = [
        "//emulator:fibers",
        "//lib:runtime",
        "//lib/hosted:ticket",
    ],
)
