load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "version",
    hdrs = glob(["*.hpp"]),
)

exports_files(["version.hpp"])
