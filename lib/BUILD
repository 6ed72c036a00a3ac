# What a program links.
alias(
    name = "tilecast",
    actual = "//lib/start/hosted",
    visibility = ["//visibility:public"],
)
