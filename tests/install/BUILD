sh_test(
    name = "install_test",
    srcs = ["install_test.sh"],
    args = ["$(location @mpi//:mpicxx)"],
    data = glob(["project/*"]) + [
        "//tests:cases",
        "//tools/package:mpi_tree",
        "//tools/package:scripts",
        "//tools/package:tree",
        "@mpi//:mpicxx",
    ],
)
