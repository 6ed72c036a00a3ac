sh_test(
    name = "lease_test",
    srcs = ["lease_test.sh"],
    data = [
        "lease.pml",
        "//tests:cases",
    ],
)
