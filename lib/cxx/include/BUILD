load("//tools:rules.bzl", "portable_library")

filegroup(
    name = "public_headers",
    srcs = glob(["tilecast/**/*.hpp"]) + ["//collectives/operations:public_headers"],
    visibility = ["//:__subpackages__"],
)

portable_library(
    name = "include",
    hdrs = glob(["tilecast/**/*.hpp"]),
    includes = ["."],
    deps = ["//collectives/operations"],
)
