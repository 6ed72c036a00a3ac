"""Checks the sums that hold in every profile, and then each argument, as an expression."""

import json
import math
import os
import sys


class Entry(dict):
    __getattr__ = dict.__getitem__


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file, object_hook=Entry)


def near(found, expected, share=1e-9):
    return math.isclose(found, expected, rel_tol=share, abs_tol=1e-6)


def total(entries, *keys):
    return sum(entry[key] for entry in entries for key in keys)


def site(call, line=None):
    (found,) = (s for s in job.sites if s.call == call and line in (None, s.line))
    return found


job = load("profile.json")
stats = load("stats.json") if os.path.exists("stats.json") else None
region = {entry.name: entry for entry in job.regions}
activities = ("computing_us", "copying_us", "waiting_us", "interrupted_us")

assert job.format == 1
for entry in [job, *job.sites, *job.regions]:
    assert near(entry.time_us, total([entry], *activities)), entry
    assert min(entry[key] for key in activities) >= 0, entry
assert near(job.time_us, total(job.sites, "time_us", "before_us") + job.after_us), job
assert near(job.elapsed_us, total(job.sites, "critical_us", "critical_before_us") + job.critical_after_us), job
if stats:
    assert near(job.elapsed_us, stats.time_us), (job, stats.time_us)
    assert all(near(job[key], total(stats.cores, key)) for key in activities), job

for claim in sys.argv[1:]:
    assert eval(claim), f"not {claim} in {json.dumps(job)[:4000]}"
