load("//tools:rules.bzl", "portable_library")

filegroup(
    name = "public_headers",
    srcs = glob(["**/*.h"]),
    visibility = ["//tools/package:__pkg__"],
)

portable_library(
    name = "include",
    hdrs = [":public_headers"],
    includes = ["."],
)
