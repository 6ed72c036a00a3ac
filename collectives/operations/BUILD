load("//tools:rules.bzl", "portable_library")

filegroup(
    name = "public_headers",
    srcs = ["include/tilecast/detail/op.hpp"],
    visibility = ["//:__subpackages__"],
)

portable_library(
    name = "operations",
    hdrs = [
        "include/tilecast/detail/op.hpp",
        "operations.hpp",
    ],
    includes = ["include"],
)
