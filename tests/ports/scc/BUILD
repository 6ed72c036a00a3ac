load("//tools:rules.bzl", "hosted_library", "program")
load("//tools/toolchains:cross.bzl", "cross_built")

hosted_library(
    name = "stand_in",
    srcs = [
        "chip_model.hpp",
        "stand_in.cc",
    ],
    linkopts = ["-Wl,--wrap=open64,--wrap=mmap64"],
    target_compatible_with = ["@platforms//cpu:x86_32"],
    alwayslink = True,
)

program(
    name = "conformance",
    srcs = ["conformance.cc"],
    deps = [
        ":stand_in",
        "//mpb/conformance",
        "//mpb/scc",
    ],
)

[cross_built(
    name = name + ".scc",
    platform = "//tools/toolchains:scc",
    target = name,
) for name in [
    "conformance",
]]
