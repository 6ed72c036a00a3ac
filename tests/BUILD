load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "catch",
    testonly = True,
    srcs = ["catch_main.cc"],
    hdrs = ["catch.hpp"],
    copts = [
        "-std=c++20",
        "-O0",
    ],
    features = ["-supports_pic"],
    linkstatic = True,
    visibility = ["//tests:__subpackages__"],
    deps = ["@catch2"],
)

sh_library(
    name = "cases",
    testonly = True,
    srcs = ["cases.sh"],
    visibility = ["//tests:__subpackages__"],
)
