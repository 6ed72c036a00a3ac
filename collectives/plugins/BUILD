load("//tools:rules.bzl", "hosted_library")

filegroup(
    name = "public_headers",
    srcs = glob(["include/**/*.hpp"]),
    visibility = ["//:__subpackages__"],
)

# All that a user's algorithm needs.
hosted_library(
    name = "include",
    hdrs = [":public_headers"],
    includes = ["include"],
)

hosted_library(
    name = "plugins",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        ":include",
        "//base/memory",
        "//base/text",
        "//collectives/registry",
        "//collectives/schedule",
    ],
)
