"""Builds an RCCE program as the oldest of its kind are written."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:rules.bzl", "warning_copts")

def c89_program(name, copts = [], deps = [], **kwargs):
    """An executable in strict C89, linked with RCCE."""
    cc_binary(
        name = name,
        copts = ["-std=c89", "-pedantic"] + warning_copts() + copts,
        deps = deps + ["//lib/rcce"],
        **kwargs
    )
