load("//tools:rules.bzl", "portable_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//collectives:__subpackages__",
    "//lib:__subpackages__",
    "//tests:__subpackages__",
])

portable_library(
    name = "parameters",
    hdrs = ["parameters.hpp"],
)

# What an algorithm's file is written with.
portable_library(
    name = "algorithm",
    hdrs = [
        "algorithm.hpp",
        "blocks.hpp",
        "kary_tree.hpp",
        "layout.hpp",
        "systolic.hpp",
    ],
    deps = [
        "//collectives:schedule",
        "//mpb:port",
    ],
)

# The algorithms, their table and their specs. Any header here that is not listed is an algorithm
# or a part of some, and private to the table.
portable_library(
    name = "algorithms",
    srcs = glob(
        [
            "*.cc",
            "*.hpp",
        ],
        exclude = [
            "algorithm.hpp",
            "blocks.hpp",
            "kary_tree.hpp",
            "layout.hpp",
            "parameters.hpp",
            "spec.hpp",
            "systolic.hpp",
            "table.hpp",
        ],
    ),
    hdrs = [
        "spec.hpp",
        "table.hpp",
    ],
    deps = [
        ":algorithm",
        "//collectives:schedule",
        "//mpb:port",
    ],
)
