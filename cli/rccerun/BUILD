load("//tools:rules.bzl", "hosted_library", "program")

hosted_library(
    name = "host_file",
    srcs = ["host_file.cc"],
    hdrs = ["host_file.hpp"],
    deps = ["//cli/command"],
)

hosted_library(
    name = "usage",
    hdrs = ["usage.hpp"],
    deps = ["//cli/command"],
)

program(
    name = "rccerun",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":host_file",
        ":usage",
        "//base/files",
        "//base/version",
        "//cli/command",
        "//cli/run",
        "//launcher/scc",
        "//lib/rcce:core_ids",
        "//mpb/scc:geometry",
    ],
)
