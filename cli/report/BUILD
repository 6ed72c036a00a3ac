load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "report",
    srcs = ["report_command.cc"],
    hdrs = ["report_command.hpp"],
    copts = ["-O0"],
    visibility = ["//cli:__pkg__"],
    deps = [
        "//bench/report",
        "//cli:command",
        "//cli/files",
    ],
)
