load("//tools:rules.bzl", "hosted_library", "program")

hosted_library(
    name = "host_file",
    srcs = ["host_file.cc"],
    hdrs = ["host_file.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//cli:command"],
)

program(
    name = "rccerun",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":host_file",
        "//cli:command",
        "//cli/files",
        "//cli/run",
        "//cli/scc:remote_job",
        "//lib/rcce:core_ids",
        "//mpb/scc:geometry",
    ],
)
