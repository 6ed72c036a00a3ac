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

[program(
    name = name,
    srcs = ["//tests/mpb/ports:%s.cc" % name],
    deps = [
        ":stand_in",
        "//lib/start/scc",
    ],
) for name in [
    "collectives",
    "tickets",
]]

cc_binary(
    name = "shift",
    srcs = ["shift.c"],
    deps = [
        ":stand_in",
        "//:rcce",
    ],
)

program(
    name = "touch",
    srcs = ["touch.cc"],
    deps = [":stand_in"],
)

# Programs of tests/lib/rcce, each with its source and build options.
RCCE_PROGRAMS = {
    "bit_flags": (
        "flags.c",
        [
            "GORY",
            "SINGLEBITFLAGS",
        ],
    ),
    "byte_flags": (
        "flags.c",
        ["GORY"],
    ),
    "internals": ("internals.c", []),
    "ircce2": ("ircce2.c", []),
}

[cc_binary(
    name = name,
    srcs = ["//tests/lib/rcce:" + file for file in [
        "check.c",
        "check.h",
        source,
    ]],
    local_defines = options,
    deps = [
        ":stand_in",
        "//:rcce",
    ],
) for name, (source, options) in RCCE_PROGRAMS.items()]

PROGRAMS = RCCE_PROGRAMS.keys() + [
    "collectives",
    "conformance",
    "shift",
    "tickets",
    "touch",
]

[cross_built(
    name = name + ".scc",
    platform = "//tools/toolchains:scc",
    target = name,
) for name in PROGRAMS]

sh_test(
    name = "scc_test",
    srcs = ["scc_test.sh"],
    data = [name + ".scc" for name in PROGRAMS] + [
        "remote_shell.sh",
        "//cli/rccerun",
        "//tests:cases",
        "//tools/package:libtilecast-scc.a",
    ],
)
