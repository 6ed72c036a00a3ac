load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//tools:lib_and_above"])

hosted_library(
    name = "emulated",
    srcs = [
        "core.cc",
        "core.hpp",
        "join.cc",
        "simulate.cc",
    ],
    hdrs = [
        "join.hpp",
        "simulate.hpp",
    ],
    deps = [
        "//collectives/planner",
        "//emulator:fibers",
        "//emulator:processes",
        "//lib:runtime",
        "//lib/hosted:ticket",
    ],
)
