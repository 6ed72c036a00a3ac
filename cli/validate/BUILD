load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "validate",
    srcs = ["validate_command.cc"],
    hdrs = ["validate_command.hpp"],
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//bench/validate",
        "//cli/command",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
