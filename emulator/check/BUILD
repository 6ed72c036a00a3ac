load("//tools:rules.bzl", "hosted_library")

package(default_visibility = ["//emulator:__pkg__"])

hosted_library(
    name = "held_buffers",
    hdrs = ["held_buffers.hpp"],
    deps = ["//mpb:port"],
)

hosted_library(
    name = "check",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.hpp"],
        exclude = ["held_buffers.hpp"],
    ),
    deps = [
        "//emulator:job",
        "//mpb:port",
    ],
)
