load("//tools:rules.bzl", "hosted_library")

filegroup(
    name = "public_headers",
    srcs = glob(["**/*.h"]),
    visibility = [
        "//tests/lib/mpi:__pkg__",
        "//tools/package:__pkg__",
    ],
)

hosted_library(
    name = "include",
    hdrs = [":public_headers"],
    includes = ["."],
)
