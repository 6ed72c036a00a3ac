load("//tools:rules.bzl", "program")

program(
    name = "subject",
    testonly = True,
    srcs = ["subject.cc"],
    copts = ["-O0"],
    deps = ["//lib:tilecast"],
)

program(
    name = "obstruct",
    testonly = True,
    srcs = ["obstruct.cc"],
)

filegroup(
    name = "jobs",
    testonly = True,
    srcs = [
        "jobs.sh",
        ":obstruct",
        ":subject",
        "//cli:tilecast",
        "//tests:cases",
    ],
)

MACHINES = {
    "native": [],
    "scc": [
        "--chip",
        "scc",
    ],
}

[
    sh_test(
        name = "{}_{}_test".format(topic, machine),
        srcs = [topic + "_cases.sh"],
        args = options,
        data = [":jobs"],
    )
    for topic in [
        "io",
        "process",
    ]
    for machine, options in MACHINES.items()
]

sh_test(
    name = "native_test",
    srcs = ["native_cases.sh"],
    data = [":jobs"],
)

sh_binary(
    name = "soak",
    testonly = True,
    srcs = ["soak.sh"],
    data = [":jobs"],
)
