load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "team_library",
    hdrs = ["team_library.hpp"],
    deps = [
        "//bench/bounds",
        "//bench/loops",
        "//lib:tilecast",
    ],
)

hosted_library(
    name = "measure",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.hpp"],
        exclude = ["team_library.hpp"],
    ),
    deps = [
        ":team_library",
        "//bench/loops",
        "//bench/results",
        "//bench/results:averages",
        "//bench/sweep",
        "//collectives/planner",
        "//collectives/registry",
        "//emulator/chip",
        "//launcher/native",
        "//launcher/processes",
        "//lib/cxx/include",
        "//lib/runtime",
        "//lib/start/emulated",
        "//lib/start/launch",
        "//mpb/port",
        "//rma/baselines",
    ],
)
