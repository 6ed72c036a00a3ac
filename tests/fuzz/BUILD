# One libFuzzer program for each parser, for `./dev fuzz`. Each line of NAME.seeds is a first input.

load("//tools:rules.bzl", "hosted_library", "program")

_PARSERS = {
    "assembly": ["//emulator/count:instrumenter"],
    "control_groups": ["//base/host"],
    "declarations": ["//collectives/plugins"],
    "heap_size": ["//lib/shmem/hosted:environment"],
    "host_file": ["//cli/rccerun:host_file"],
    "mapping": ["//base/host"],
    "noise": ["//emulator/job"],
    "program_text": ["//bench/results"],
    "scc_job": ["//mpb/scc:job"],
    "set": ["//emulator/chip"],
    "size": ["//base/text"],
    "spec": [
        "//collectives/registry",
        "//collectives/verifier",
    ],
    "table": ["//bench/validate"],
    "tuning": [
        "//cli/tuning",
        "//collectives/registry",
        "//collectives/schedule",
    ],
    "timings": ["//bench/calibrate:table"],
    "trace_limits": ["//emulator/job"],
}

# Every build compiles these, so that they do not rot. Only clang can link the programs.
[hosted_library(
    name = name + "_target",
    testonly = True,
    srcs = [
        name + ".cc",
        "target.hpp",
    ],
    deps = deps,
    alwayslink = True,
) for name, deps in _PARSERS.items()]

[program(
    name = name,
    testonly = True,
    tags = ["manual"],
    deps = [name + "_target"],
) for name in _PARSERS]
