load("//tools:rules.bzl", "program")

program(
    name = "cluster_job",
    testonly = True,
    srcs = ["cluster_job.cc"],
    deps = ["//lib/cluster"],
)

sh_test(
    name = "cluster_test",
    srcs = ["cluster_test.sh"],
    args = [
        "$(rootpath @mpi//:mpirun)",
        "$(rootpath //cli:tilecast)",
        "$(rootpath :cluster_job)",
    ],
    data = [
        ":cluster_job",
        "//cli:tilecast",
        "//tests:cases",
        "@mpi//:mpirun",
    ],
)
