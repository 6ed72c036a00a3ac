load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "averages",
    hdrs = ["averages.hpp"],
)

hosted_library(
    name = "results",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.hpp"],
        exclude = ["averages.hpp"],
    ),
    # Formatting takes little time, and optimising the JSON library takes long.
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
