load("@rules_cc//cc:defs.bzl", "cc_binary")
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

program(
    name = "collectives",
    srcs = ["//tests/mpb/ports:collectives.cc"],
    deps = [
        ":stand_in",
        "//lib/start/scc",
    ],
)

cc_binary(
    name = "shift",
    srcs = ["shift.c"],
    deps = [
        ":stand_in",
        "//:rcce",
    ],
)

[cross_built(
    name = name + ".scc",
    platform = "//tools/toolchains:scc",
    target = name,
) for name in [
    "collectives",
    "shift",
    "conformance",
]]

sh_test(
    name = "scc_test",
    srcs = ["scc_test.sh"],
    data = [
        "collectives.scc",
        "conformance.scc",
        "remote_shell.sh",
        "shift.scc",
        "//cli/rccerun",
        "//tests:cases",
        "//tools/package:libtilecast-scc.a",
    ],
)
