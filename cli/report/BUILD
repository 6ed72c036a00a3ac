load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "report",
    srcs = ["report_command.cc"],
    hdrs = ["report_command.hpp"],
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//bench/report",
        "//bench/results",
        "//cli/command",
    ],
)
