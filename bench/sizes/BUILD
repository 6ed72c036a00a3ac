load("//tools:rules.bzl", "program")

# sizes.sh builds this from the kit. Here it meets the project's warnings.
program(
    name = "feature",
    srcs = ["feature.cc"],
    local_defines = [
        "BARRIER",
        "BUFFER",
        "FLAG",
        "LOCK",
        "SHARED",
        "BROADCAST",
        "SUM",
        "MAX",
        "ALLTOALL",
    ],
    deps = ["//lib:tilecast"],
)
