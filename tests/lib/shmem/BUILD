load("//tools:rules.bzl", "c_program")

_PROGRAMS = {
    "checklist": [
        "atomics.c",
        "cases.h",
        "checklist.c",
        "collectives.c",
        "memory.c",
        "teams.c",
        "transfers.c",
        "waits.c",
    ],
    "faults": ["faults.c"],
    "jobs": ["jobs.c"],
}

# Reports take their lines from the debug information.
[c_program(
    name = name,
    testonly = True,
    srcs = sources,
    copts = [
        "-O0",
        "-g1",
        "-U_FORTIFY_SOURCE",
    ],
    linkopts = ["-pthread"],
    deps = ["//:shmem"],
) for name, sources in _PROGRAMS.items()]

sh_test(
    name = "shmem_test",
    srcs = ["shmem_test.sh"],
    data = _PROGRAMS.keys() + [
        "faults.c",
        "//cli:tilecast",
        "//examples/shmem:hash_table",
        "//tests:cases",
    ],
)
