load("//tools:rules.bzl", "hosted_library", "portable_library")

hosted_library(
    name = "host",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.hpp"],
        exclude = [
            "pause.hpp",
            "process_wide.hpp",
        ],
    ),
    deps = [
        ":pause",
        ":process_wide",
        "//base/files",
        "//base/memory",
    ],
)

# Apart, because RCCE needs it on the SCC too.
hosted_library(
    name = "process_wide",
    hdrs = ["process_wide.hpp"],
)

portable_library(
    name = "pause",
    hdrs = ["pause.hpp"],
)
