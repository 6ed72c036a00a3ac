load("//tools:rules.bzl", "catch_test", "hosted_library")

hosted_library(
    name = "jobs",
    testonly = True,
    srcs = ["jobs.cc"],
    hdrs = ["jobs.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//lib:runtime",
        "//lib:tilecast",
        "//lib/emulated",
        "//tests/mpb/shm:threads",
    ],
)

hosted_library(
    name = "mixture",
    testonly = True,
    srcs = ["mixture.cc"],
    hdrs = ["mixture.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":jobs",
        "//collectives/algorithms",
        "//collectives/planner",
        "//lib:backend",
    ],
)

catch_test(
    name = "lib_test",
    srcs = [
        "data_test.cc",
        "misuse_test.cc",
        "one_sided_test.cc",
        "overlap_test.cc",
        "stress_test.cc",
    ],
    deps = [
        ":jobs",
        ":mixture",
    ],
)
