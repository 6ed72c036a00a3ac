load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "kernels",
    srcs = [
        "elements.hpp",
        "kernels.cc",
    ],
    hdrs = ["kernels.hpp"],
    # The vectoriser turns a comparison into a mask only if it may ignore floating-point traps.
    # With fused multiply-adds, a complex product would depend on the order of its operands.
    copts = [
        "-O3",
        "-ffp-contract=off",
        "-fno-trapping-math",
    ],
    deps = ["//collectives/operations"],
)
