load("//tools:rules.bzl", "portable_library")

filegroup(
    name = "public_headers",
    srcs = glob(["include/**/*.hpp"]),
    visibility = ["//:__subpackages__"],
)

portable_library(
    name = "operations",
    hdrs = [
        "operations.hpp",
        ":public_headers",
    ],
    includes = ["include"],
)
