load("//tools:rules.bzl", "hosted_library")

package(default_visibility = [
    "//cli/scc:__pkg__",
    "//lib/scc:__pkg__",
    "//tests:__subpackages__",
])

hosted_library(
    name = "geometry",
    hdrs = ["geometry.hpp"],
    visibility = ["//tools:lib_and_above"],
    deps = ["//mpb:port"],
)

hosted_library(
    name = "job",
    hdrs = ["job.hpp"],
    deps = [
        ":geometry",
        "//mpb:port",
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
        "//mpb/polling",
    ],
)
