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
    # Enough for the largest sweep. Optimising the JSON library fully takes long.
    copts = ["-O1"],
    deps = [
        ":averages",
        "//base/host",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
