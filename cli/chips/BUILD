load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "chips",
    srcs = ["chips_command.cc"],
    hdrs = ["chips_command.hpp"],
    copts = ["-O0"],
    deps = [
        "//cli/command",
        "//emulator/chip",
    ],
)
