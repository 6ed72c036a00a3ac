load("//tools:rules.bzl", "portable_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//collectives:__subpackages__",
    "//lib:__subpackages__",
    "//tests:__subpackages__",
])

portable_library(
    name = "schedule",
    srcs = ["problem.cc"],
    hdrs = [
        "problem.hpp",
        "schedule.hpp",
        "step.hpp",
    ],
    deps = [
        "//collectives/algorithms:parameters",
        "//mpb:port",
    ],
)
