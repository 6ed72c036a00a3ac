load("//tools:rules.bzl", "hosted_library", "program")

exports_files(["version.hpp"])

hosted_library(
    name = "command",
    srcs = [
        "command.cc",
        "readers.cc",
    ],
    hdrs = [
        "command.hpp",
        "paragraph.hpp",
        "version.hpp",
    ],
    # Parsing a command line takes no time, and optimising CLI11 takes long.
    copts = ["-O0"],
    visibility = ["//tools:cli_and_above"],
    deps = ["//mpb:port"],
)

program(
    name = "tilecast",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":command",
        "//cli/bench",
        "//cli/chips",
        "//cli/plan",
        "//cli/report",
        "//cli/reproduce",
        "//cli/run",
        "//cli/validate",
    ],
)
