load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "kernels",
    srcs = [
        "elements.hpp",
        "kernels.cc",
    ],
    hdrs = ["kernels.hpp"],
    # The vectoriser turns a comparison into a mask only if it may ignore floating-point traps.
    copts = [
        "-O3",
        "-fno-trapping-math",
    ],
    deps = ["//lib/cxx/include"],
)
