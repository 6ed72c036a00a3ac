load("//tools:rules.bzl", "portable_library")

package(default_visibility = ["//tools:rma_and_above"])

portable_library(
    name = "transfer",
    hdrs = ["transfer.hpp"],
    deps = [
        "//rma:access",
        "//rma:arena",
    ],
)

portable_library(
    name = "messenger",
    hdrs = [
        "desk.hpp",
        "layout.hpp",
        "lookout.hpp",
        "mailboxes.hpp",
        "messenger.hpp",
        "pipeline.hpp",
        "receiver.hpp",
        "sender.hpp",
    ],
    deps = [
        ":transfer",
        "//mpb:port",
        "//rma:access",
        "//rma:arena",
    ],
)

portable_library(
    name = "rendezvous",
    hdrs = ["rendezvous.hpp"],
    deps = ["//rma:access"],
)
