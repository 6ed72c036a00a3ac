"""Builds an RCCE program as the oldest of its kind are written."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def c89_program(name, copts = [], deps = [], **kwargs):
    """An executable in strict C89, linked with RCCE."""
    cc_binary(
        name = name,
        copts = ["-std=c89", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"] + copts,
        deps = deps + ["//lib/rcce"],
        **kwargs
    )
