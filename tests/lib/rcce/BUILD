load("@rules_cc//cc:defs.bzl", "cc_library")
load("//lib/rcce:program.bzl", "c89_program")
load("//tools:rules.bzl", "program")

exports_files(
    glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//tests/mpb/ports/scc:__pkg__"],
)

# Each has a source and its build options.
C_PROGRAMS = {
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
    "gory": (
        "gory.c",
        ["GORY"],
    ),
    "internals": ("internals.c", []),
    "ircce": ("ircce.c", []),
    "ircce2": ("ircce2.c", []),
    "power": ("power.c", []),
    "simple": ("simple.c", []),
    "simple_flags": ("flags.c", []),
}

[c89_program(
    name = name,
    testonly = True,
    srcs = [
        "check.c",
        "check.h",
        source,
    ],
    local_defines = options,
) for name, (source, options) in C_PROGRAMS.items()]

program(
    name = "identity",
    testonly = True,
    srcs = ["identity.cc"],
    local_defines = [
        "COPPERRIDGE",
        "RC_POWER_MANAGEMENT",
        "SCC",
        "SHMADD",
        "SINGLEBITFLAGS",
    ],
    deps = ["//lib/rcce"],
)

cc_library(
    name = "internals_source",
    testonly = True,
    textual_hdrs = ["internals.c"],
)

program(
    name = "internals_cxx",
    testonly = True,
    srcs = ["internals_cxx.cc"],
    deps = [
        ":internals_source",
        "//lib/rcce",
    ],
)

sh_test(
    name = "rcce_test",
    srcs = ["rcce_test.sh"],
    data = C_PROGRAMS.keys() + [
        ":identity",
        ":internals_cxx",
        "//cli:tilecast",
        "//cli/rccerun",
        "//examples/rcce:stencil",
        "//tests:cases",
    ],
)
