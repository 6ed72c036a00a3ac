"""The project's C++ rules: Bazel's own, with the flags that each kind of code must pass."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":layers.bzl", "visibility_of")

_STANDARD = ["-std=c++20"]

# One set of objects serves programs and shared objects. Functions cannot be interposed, so they are
# inlined and called as in a program. They are not hidden: a user's shared object may call the copy
# of the library that is in the program.
_POSITION_INDEPENDENT = ["-fPIC", "-fno-semantic-interposition", "-fvisibility-inlines-hidden"]

# For the code on a short message's path. GCC's generic tuning clears a struct of 80 bytes or more
# with `rep stos`, which waits for earlier stores; this tuning uses plain ones on any processor.
LATENCY_COPTS = select({
    "@platforms//cpu:x86_64": ["-mtune=icelake-server"],
    "//conditions:default": [],
})

# buildifier: disable=unnamed-macro
def warning_copts():
    """The warnings that the project's code must pass. Another workspace sees none of them."""
    if native.repo_name():
        return []

    # Tests stop at a warning, and a user's build does not. The compiler that CI checks in full has
    # no warning to give, so with it both use the same flags and share their objects.
    return ["-Wall", "-Wextra", "-Wconversion"] + select({
        "//tools:warnings_are_errors": ["-Werror"],
        "@compiler//:is_fully_checked": ["-Werror"],
        "//conditions:default": [],
    })

def _strict():
    return _STANDARD + warning_copts()

def _library(name, copts, visibility = None, **kwargs):
    # Only the archive. With `supports_pic` Bazel would compile every file a second time.
    cc_library(
        name = name,
        copts = _strict() + _POSITION_INDEPENDENT + copts,
        features = ["-supports_pic"],
        linkstatic = True,
        visibility = visibility or visibility_of(native.package_name()),
        **kwargs
    )

def hosted_library(name, copts = [], **kwargs):
    """A library that may use the operating system, the heap and exceptions."""
    _library(name, copts, **kwargs)

def portable_library(name, copts = [], **kwargs):
    """A library that also runs on bare metal: no OS call, heap, exception, RTTI or global."""
    _library(name, ["-fno-rtti"] + copts, **kwargs)

def program(name, copts = [], **kwargs):
    """An executable."""
    cc_binary(name = name, copts = _strict() + copts, **kwargs)

def c_program(name, copts = [], **kwargs):
    """An executable in C11."""
    cc_binary(name = name, copts = ["-std=gnu11"] + warning_copts() + copts, **kwargs)

def shared_library(name, exports, **kwargs):
    """A shared library that holds all that it needs of tilecast. `exports` is its version script."""
    cc_binary(
        name = name,
        additional_linker_inputs = [exports],
        linkopts = ["-Wl,--version-script=$(location %s),-soname,%s,--gc-sections" % (exports, name)],
        linkshared = True,
        visibility = ["//:__subpackages__"],
        **kwargs
    )

def catch_test(name, deps = [], copts = [], size = "medium", **kwargs):
    """A Catch2 test. Its own code is barely optimised, because that halves the build."""
    cc_test(
        name = name,
        size = size,
        copts = _STANDARD + ["-O0"] + copts,
        deps = deps + ["//tests:catch"],
        **kwargs
    )

def plain_test(name, copts = [], **kwargs):
    """A test of one case with its own `main`, which spares a sanitizer's build all of Catch2."""
    cc_test(name = name, copts = _strict() + copts, **kwargs)
