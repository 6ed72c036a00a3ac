load("//tools:rules.bzl", "c_program", "program")

program(
    name = "subject",
    testonly = True,
    srcs = ["subject.cc"],
    copts = ["-O0"],
    deps = ["//lib:tilecast"],
)

# One source, for each of the C interfaces. Profiles take their lines from the debug information.
[c_program(
    name = name,
    testonly = True,
    srcs = ["subject.c"],
    copts = [
        "-O0",
        "-g1",
        "-U_FORTIFY_SOURCE",
    ],
    local_defines = ["WITH_" + name.upper()],
    deps = ["//:" + name],
) for name in [
    "mpi_abi",
    "rcce",
    "shmem",
]]

sh_test(
    name = "profile_test",
    srcs = ["profile_test.sh"],
    data = [
        "expect.py",
        "subject.c",
        "subject.cc",
        ":mpi_abi",
        ":rcce",
        ":shmem",
        ":subject",
        "//cli:tilecast",
        "//tests:cases",
        "//tests/emulator/check:read_trace.py",
    ],
)
