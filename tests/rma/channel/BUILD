sh_test(
    name = "channel_test",
    srcs = ["channel_test.sh"],
    data = [
        "channel.pml",
        "//tests:cases",
    ],
)
