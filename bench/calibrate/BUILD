load("//tools:rules.bzl", "hosted_library")

exports_files(["accuracy.sh"])

hosted_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.hpp"],
    deps = [
        "//mpb/port",
        "//mpb/timings",
    ],
)

hosted_library(
    name = "least_squares",
    srcs = ["least_squares.cc"],
    hdrs = ["least_squares.hpp"],
    # The systems are small, and optimising Eigen takes long.
    copts = ["-O1"],
    deps = ["//third_party:eigen"],
)

hosted_library(
    name = "calibrate",
    srcs = [
        "calibrate.cc",
        "emulation.cc",
        "fitted_keys.cc",
        "search.cc",
        "structure.cc",
    ],
    hdrs = [
        "calibrate.hpp",
        "emulation.hpp",
        "fitted_keys.hpp",
        "search.hpp",
        "structure.hpp",
    ],
    deps = [
        ":least_squares",
        ":table",
        "//emulator/chip",
        "//emulator/hosts",
        "//emulator/job",
        "//mpb/timings",
    ],
)
