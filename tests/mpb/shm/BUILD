load("//tools:rules.bzl", "catch_test", "hosted_library")

hosted_library(
    name = "threads",
    testonly = True,
    srcs = ["threads.cc"],
    hdrs = ["threads.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//mpb/shm"],
)

catch_test(
    name = "port_test",
    srcs = [
        "poll_delay_test.cc",
        "port_test.cc",
    ],
    deps = [
        ":threads",
        "//base/mapping",
        "//mpb/shm",
        "//rma/access",
    ],
)
