load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "polling",
    hdrs = ["port.hpp"],
    visibility = ["//:__subpackages__"],
    deps = ["//mpb:port"],
)
