load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_testonly = True)

# The programs are never edited, so a newer compiler's warnings must not be errors.
[cc_binary(
    name = name,
    srcs = [
        "programs/expect.hpp",
        "programs/%s.cc" % name,
    ],
    copts = [
        "-std=c++20",
        "-O0",
    ],
    deps = [library],
) for name, library in {
    "cluster": "//lib/cluster",
    "interface": "//:tilecast",
    "job": "//:tilecast",
}.items()]

[cc_binary(
    name = name,
    srcs = [
        "programs/check.h",
        "programs/%s.c" % name,
    ],
    copts = [
        "-std=c89",
        "-pedantic-errors",
        "-O0",
    ],
    local_defines = ["GORY"] if name == "rcce_gory" else [],
    deps = ["//:rcce"],
) for name in [
    "ircce",
    "rcce_gory",
    "rcce_simple",
]]

# Each test finds these programs in its PATH, under their own names.
TESTS = {
    "commands/bench_test": [":job"],
    "commands/rccerun_test": [
        ":rcce_simple",
        "//cli/rccerun",
    ],
    "commands/run_test": [":job"],
    "commands/tools_test": [],
    "figures/cycles_test": [],
    "figures/readme_test": [],
    "figures/reproduce_test": [],
    "files/files_test": [":job"],
    "programs/cluster_test": [
        ":cluster",
        "@mpi//:mpirun",
    ],
    "programs/programs_test": [
        ":interface",
        ":ircce",
        ":job",
        ":rcce_gory",
        ":rcce_simple",
    ],
}

[sh_test(
    name = script.split("/")[1],
    srcs = [script + ".sh"],
    args = ["$(rootpath %s)" % program for program in programs + ["//cli:tilecast"]],
    data = programs + [
        "setup.sh",
        "//cli:tilecast",
        "//tests:cases",
    ] + glob(
        [script.split("/")[0] + "/**"],
        allow_empty = True,
        exclude = [
            "**/*.sh",
            "programs/**",
        ],
    ) + (["figures/measure.sh"] if script == "figures/cycles_test" else []),
) for script, programs in TESTS.items()]
