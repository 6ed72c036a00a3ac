load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "geometry",
    hdrs = ["geometry.hpp"],
    deps = ["//mpb/port"],
)

hosted_library(
    name = "job",
    hdrs = ["job.hpp"],
    deps = [
        ":geometry",
        "//base/text",
    ],
)

hosted_library(
    name = "scc",
    srcs = [
        "port.cc",
        "start.cc",
    ],
    hdrs = [
        "hardware.hpp",
        "port.hpp",
    ],
    target_compatible_with = ["@platforms//cpu:x86_32"],
    deps = [
        ":geometry",
        ":job",
        "//mpb/port",
    ],
)

filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.hpp",
    ]),
    visibility = ["//tests:__subpackages__"],
)
