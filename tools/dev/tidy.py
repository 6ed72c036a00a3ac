"""Runs clang-tidy on the given files, with the flags that Bazel compiles them with.

A header is checked as part of a source that includes it, or else by itself. A file that passed is
not checked again until it, a header of the project that it includes, or the set-up changes.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PASSED = Path(os.environ["TILECAST_TOOLS"]) / "tidy-passed"
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)', re.M)
SEARCH_FLAGS = ("-I", "-iquote", "-isystem")
KEPT_FLAGS = ("-D", "-std=", "-march=", "-mabi=", "-ffreestanding", "-fno-exceptions", "-fno-rtti")


def bazel(*arguments):
    command = [os.environ["BAZEL"], *arguments, "--noshow_progress", "--ui_event_filters=-info"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def package_of(file):
    folder = next(parent for parent in Path(file).parents if (parent / "BUILD").exists())
    return f"//{'/'.join(folder.parts)}:all"


def clang_flags(compiler, *arguments):
    """What clang needs of a gcc command line."""
    triple = re.fullmatch(r"(.+)-g(?:cc|\+\+)", Path(compiler).name)
    flags = [f"--target={triple[1]}"] if triple else []
    words = iter(arguments)
    for word in words:
        if prefix := next((flag for flag in SEARCH_FLAGS if word.startswith(flag)), None):
            folder = word.removeprefix(prefix) or next(words)
            flags += [prefix, re.sub("^external/", "bazel-out/../../../external/", folder)]
        elif word.startswith(KEPT_FLAGS) and not word.startswith(("-D__", "-DNDEBUG")):
            flags.append(word)
    return flags


def flags_by_source(files):
    packages = sorted({package_of(file) for file in files})
    # This makes the generated headers and the bazel-out link, and compiles nothing.
    bazel("build", "--output_groups=compilation_prerequisites_INTERNAL_", *packages)
    query = f"mnemonic(CppCompile,deps({'+'.join(f'({each})' for each in packages)}))"
    graph = json.loads(bazel("aquery", "--output=jsonproto", "--noinclude_artifacts", query))
    commands = sorted(action["arguments"] for action in graph.get("actions", []))
    return {command[command.index("-c") + 1]: clang_flags(*command) for command in commands}


def flags_for(file, known):
    """A file that Bazel does not compile borrows from its nearest neighbour of the same language."""
    if file in known:
        return known[file]
    is_c = file.endswith((".c", ".h"))
    alike = [source for source in known if source.endswith(".c") == is_c]
    nearest = max(alike, key=lambda source: len(os.path.commonprefix([source, file])), default=None)
    public = [word for folder in sorted(Path().glob("[cl]*/*/include")) for word in ("-I", str(folder))]
    language = ["-xc"] if is_c else ["-xc++", "-std=c++20"]
    return language + known.get(nearest, ["-iquote", "."]) + public


@functools.cache
def included_by(file, folders):
    names = [name.decode() for name in INCLUDE.findall(Path(file).read_bytes())]
    places = [Path(folder, name) for name in names for folder in (Path(file).parent, *folders)]
    return [str(place) for place in places if place.is_file()]


def inputs_of(file, flags):
    """The file and all that it may include, leaving out the system's headers."""
    folders = tuple(folder for flag, folder in zip(flags, flags[1:]) if flag in SEARCH_FLAGS)
    found, pending = set(), [file]
    while pending:
        if (current := os.path.realpath(pending.pop())) not in found:
            found.add(current)
            pending += included_by(current, folders)
    return found


def check(file, flags, setup):
    """Returns clang-tidy's complaints."""
    contents = sorted(Path(each).read_bytes() for each in inputs_of(file, flags))
    stamp = PASSED / hashlib.sha256(repr((file, flags, setup, contents)).encode()).hexdigest()
    if stamp.exists():
        return ""
    command = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", file, "--", "-w", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return result.stdout or result.stderr or f"clang-tidy crashed on {file}\n"
    stamp.touch()
    return ""


def main(files):
    known = flags_by_source(files)
    flags = {file: flags_for(file, known) for file in files}
    sources = [file for file in files if file.endswith((".cc", ".c"))]
    covered = set().union(*(inputs_of(source, flags[source]) for source in sources))
    units = sources + [file for file in files if os.path.realpath(file) not in covered]

    setup = subprocess.check_output(["clang-tidy", "--version"]).splitlines()[:2]
    setup.append(Path(".clang-tidy").read_bytes())
    PASSED.mkdir(parents=True, exist_ok=True)
    shown = set()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(lambda file: check(file, flags[file], setup), units):
            # A fault in a header is reported by every source that includes it.
            for complaint in re.split(r"^(?=\S+: error: )", complaints, flags=re.M):
                if complaint and complaint not in shown:
                    shown.add(complaint)
                    print(complaint, end="", flush=True)
    return 1 if shown else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"tidy: {' '.join(error.cmd[:2])} failed")
