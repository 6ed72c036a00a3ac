load("//tools:rules.bzl", "catch_test", "portable_library")

exports_files([
    "all_collectives.hpp",
    "on_harts.cc",
])

_CHIPS = [
    "epiphany",
    "scc",
]

_PLANS = [
    "broadcast reduce scatter gather allgather reduce-scatter alltoall scan exclusive-scan",
    "-n 6 --sizes 24,240 --step-width 5 --arena 2K",
]

# As a source, and not as a tool, the command is not built a second time.
[genrule(
    name = chip + "_source",
    srcs = ["//cli:tilecast"],
    outs = [chip + "_plans.cc"],
    cmd = "$< export-plans %s --chip %s -o $@ >/dev/null" % (
        " ".join(_PLANS),
        chip,
    ),
) for chip in _CHIPS]

[portable_library(
    name = chip + "_plans",
    srcs = [chip + "_plans.cc"],
    copts = ["-O0"],
    local_defines = ["compiled_plans=%s_plans" % chip],
    deps = ["//lib/small"],
) for chip in _CHIPS]

catch_test(
    name = "small_test",
    srcs = [
        "all_collectives.hpp",
        "small_test.cc",
    ],
    deps = [chip + "_plans" for chip in _CHIPS] + [
        "//emulator/hosts",
        "//lib/cxx",
        "//lib/small",
    ],
)
