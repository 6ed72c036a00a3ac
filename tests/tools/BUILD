sh_test(
    name = "versions_test",
    size = "small",
    srcs = ["versions_test.sh"],
    data = [
        "//tests:cases",
        "//tools:versions",
    ],
)
