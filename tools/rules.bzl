"""The project's C++ rules: Bazel's own, with the flags that each kind of code must pass."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_STANDARD = ["-std=c++20"]
_STRICT = _STANDARD + ["-Wall", "-Wextra", "-Wconversion", "-Werror"]

def hosted_library(name, copts = [], **kwargs):
    """A library that may use the operating system, the heap and exceptions."""
    cc_library(name = name, copts = _STRICT + copts, **kwargs)

def portable_library(name, copts = [], **kwargs):
    """A library that also runs on bare metal: no OS call, heap, exception, RTTI or global."""
    cc_library(name = name, copts = _STRICT + ["-fno-rtti"] + copts, **kwargs)

def program(name, copts = [], **kwargs):
    """An executable."""
    cc_binary(name = name, copts = _STRICT + copts, **kwargs)

def catch_test(name, deps = [], copts = [], size = "medium", **kwargs):
    """A Catch2 test. Its own code is barely optimised, because that halves the build."""
    cc_test(
        name = name,
        size = size,
        copts = _STANDARD + ["-O0"] + copts,
        deps = deps + ["//tests:catch"],
        **kwargs
    )
