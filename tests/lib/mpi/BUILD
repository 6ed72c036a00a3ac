load("//tools:rules.bzl", "c_program", "program")

_PROGRAMS = {
    "faults": ["faults.c"],
    "jobs": ["jobs.c"],
    "transcript": [
        "collectives.c",
        "datatypes.c",
        "messages.c",
        "objects.c",
        "transcript.c",
        "transcript.h",
        "windows.c",
    ],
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
    deps = ["//:mpi_abi"],
) for name, sources in _PROGRAMS.items()]

program(
    name = "own_variables",
    testonly = True,
    srcs = ["own_variables.cc"],
    deps = ["//:mpi_abi"],
)

sh_test(
    name = "mpi_test",
    srcs = ["mpi_test.sh"],
    data = _PROGRAMS.keys() + [
        "faults.c",
        "jobs.c",
        "transcript.expected",
        ":own_variables",
        "//cli:tilecast",
        "//examples/mpi:heat",
        "//lib/mpi:libmpi_abi.so.1",
        "//lib/mpi/include:public_headers",
        "//tests:cases",
    ],
)
