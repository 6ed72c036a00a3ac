load("//tools:rules.bzl", "portable_library")

package(default_visibility = ["//tools:collectives_and_above"])

portable_library(
    name = "parameters",
    hdrs = ["parameters.hpp"],
)

# What an algorithm's file is written with.
TOOLKIT = [
    "algorithm.hpp",
    "blocks.hpp",
    "kary_tree.hpp",
    "layout.hpp",
    "ops.hpp",
    "systolic.hpp",
]

portable_library(
    name = "algorithm",
    hdrs = TOOLKIT,
    deps = [
        "//collectives:schedule",
        "//mpb:port",
    ],
)

# The algorithms, their table and their specs. Others include table.hpp and spec.hpp.
portable_library(
    name = "algorithms",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.hpp"],
        exclude = TOOLKIT + ["parameters.hpp"],
    ),
    deps = [
        ":algorithm",
        "//collectives:schedule",
        "//collectives/tuned",
        "//mpb:port",
    ],
)
