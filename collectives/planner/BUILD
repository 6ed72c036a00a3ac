load("//tools:rules.bzl", "portable_library")

package(default_visibility = ["//tools:collectives_and_above"])

portable_library(
    name = "basics",
    hdrs = [
        "saturating.hpp",
        "ways.hpp",
    ],
    deps = [
        "//collectives:schedule",
        "//mpb:port",
    ],
)

portable_library(
    name = "planner",
    srcs = [
        "activity.cc",
        "activity.hpp",
        "cost_model.cc",
        "cost_model.hpp",
        "fit.cc",
        "fit.hpp",
        "planner.cc",
        "prices.cc",
        "prices.hpp",
        "profile.cc",
        "profile.hpp",
        "search.cc",
    ],
    hdrs = [
        "planner.hpp",
        "search.hpp",
    ],
    deps = [
        ":basics",
        "//collectives:schedule",
        "//collectives/algorithms",
        "//collectives/algorithms:algorithm",
        "//mpb:port",
    ],
)

portable_library(
    name = "bounds",
    srcs = [
        "bounds.cc",
        "demand.hpp",
    ],
    hdrs = ["bounds.hpp"],
    deps = [
        ":basics",
        "//collectives:schedule",
        "//collectives/algorithms:algorithm",
        "//mpb:port",
    ],
)
