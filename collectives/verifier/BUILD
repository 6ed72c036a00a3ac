load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "verifier",
    testonly = True,
    srcs = [
        "execution.cc",
        "execution.hpp",
        "fault.hpp",
        "memory.cc",
        "memory.hpp",
        "rules.cc",
        "rules.hpp",
        "terms.hpp",
        "verifier.cc",
    ],
    hdrs = ["verifier.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//collectives:schedule",
        "//collectives/algorithms:algorithm",
        "//mpb:port",
    ],
)
