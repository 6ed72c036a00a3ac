"""Checks that a trace is well formed, and prints its slices and arrows, one a line.

    core 0: broadcast > put bytes=32
    core 0: put -> core 1: wait
    2 tracks end at 12.5
"""

import collections
import decimal
import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    trace = json.load(file, parse_float=decimal.Decimal)
assert trace["format"] == 1

events = trace["traceEvents"]
tracks = {e["tid"]: e["args"]["name"] for e in events if e.get("name") == "thread_name"}
stacks = collections.defaultdict(list)
arrows = {}
ends = {}
# As a viewer does, take the events by time, and those of one time in the order of the file.
for event in sorted((e for e in events if e["ph"] != "M"), key=lambda e: e["ts"]):
    track = tracks[event["tid"]]
    stack = stacks[track]
    if event["ph"] == "B":
        stack.append(event["name"])
        details = [f"{k}={v}" for k, v in event["args"].items() if not isinstance(v, dict)]
        print(f"{track}:", " > ".join(stack), *details)
    elif event["ph"] == "E":
        stack.pop()
        ends[track] = event["ts"]
    elif event["ph"] == "s":
        arrows[event["id"]] = f"{track}: {stack[-1]}"
    else:
        assert (event["ph"], event["bp"]) == ("f", "e")
        print(f"{arrows.pop(event['id'])} -> {track}: {stack[-1]}")

assert not arrows and not any(stacks.values())
print(f"{len(tracks)} tracks end at {float(max(ends.values()))}")
