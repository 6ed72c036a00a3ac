sh_test(
    name = "channel_test",
    srcs = ["channel_test.sh"],
    data = [
        "address_line.pml",
        "channel.pml",
        "messages.pml",
        "//tests:cases",
    ],
)
