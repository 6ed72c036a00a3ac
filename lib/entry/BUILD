load("//tools:rules.bzl", "hosted_library", "portable_library")

# All that OpenSHMEM's core needs. One of the next two completes it.
portable_library(
    name = "portable",
    srcs = ["entry.cc"],
    hdrs = ["entry.hpp"],
    deps = ["//lib/runtime"] + select({
        "@platforms//os:none": [],
        "//conditions:default": ["//lib/start/callers"],
    }),
    alwayslink = True,
)

portable_library(
    name = "bare",
    srcs = ["bare.cc"],
    target_compatible_with = ["@platforms//os:none"],
    deps = [":portable"],
    alwayslink = True,
)

hosted_library(
    name = "entry",
    srcs = [
        "hosted.cc",
        "regions.cc",
        "system_clocks.cc",
    ],
    hdrs = ["system_clocks.hpp"],
    linkopts = ["-ldl"],
    deps = [
        ":portable",
        "//base/host",
        "//emulator/check",
        "//emulator/job",
        "//lib/region",
        "//lib/runtime",
        "//lib/start/launch",
        "//lib/start/main:interposed",
        "//lib/start/statics",
    ],
    alwayslink = True,
)
