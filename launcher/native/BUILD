load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "native",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/files",
        "//base/host",
        "//base/text",
        "//launcher/processes",
        "//mpb/shm",
        "//third_party:hwloc",
        "//third_party:json",
    ],
)
