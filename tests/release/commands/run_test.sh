#!/usr/bin/env bash
# `tilecast run`: its options, its exit statuses, and the cores' input and output.
source tests/release/setup.sh

# cycles MODE OPTION...: leaves the statistics in the file `stats`.
cycles() {
  expect_status 0 tilecast run "${@:2}" --stats stats job "$1"
  sed -n 's/.*"cycles": *\([0-9][0-9]*\).*/\1/p' stats
}

# expect_less NUMBER NUMBER
expect_less() { ((${1:?} < ${2:?})) || fail "$1 is not less than $2"; }

test_core_counts() {
  expect_equal "$(job tiles | wc -l)" 1
  expect_equal "$(tilecast run job tiles | wc -l)" "$(env -u OMP_NUM_THREADS nproc)"
  expect_equal "$(tilecast run -n 5 job tiles | wc -l)" 5
  expect_equal "$(tilecast run --cores 3 job tiles | wc -l)" 3
  expect_equal "$(tilecast run --chip scc --one-process job tiles | wc -l)" 48
}

test_arguments_and_environment_reach_the_cores() {
  cat >print_core <<'END'
#!/bin/sh
echo "$TILECAST_CORE $INHERITED [$1] [$2] [$(cat)]"
END
  chmod +x print_core
  echo input | INHERITED=yes tilecast run -n 2 print_core -n 'a b' | sort >lines
  expect_equal "$(cat lines)" $'0 yes [-n] [a b] [input]\n1 yes [-n] [a b] []'
}

test_a_script_may_start_the_program() { expect_status 0 tilecast run -n 3 sh -c 'exec job collectives'; }

test_tag_output() {
  tilecast run -n 2 --tag-output sh -c 'printf out; echo error >&2' >out 2>error
  expect_equal "$(sort out)" $'[0] out\n[1] out'
  expect_equal "$(sort error)" $'[0] error\n[1] error'
}

test_exit_statuses() {
  local chip mode
  for chip in "" scc; do
    expect_status 42 tilecast run -n 3 ${chip:+--chip "$chip"} job status
    expect_status 137 tilecast run -n 3 ${chip:+--chip "$chip"} job signal
    expect_status 125 tilecast run -n 3 ${chip:+--chip "$chip"} job deadlock
    expect_status 124 tilecast run -n 2 ${chip:+--chip "$chip"} --timeout 0.1 job poll
  done
  for mode in throw wrong-root wrong-algorithm overlap no-room short-message past-the-count; do
    expect_status 1 tilecast run -n 2 job "$mode"
  done
}

test_a_misuse_names_its_line() {
  expect_status 1 tilecast run -n 2 job wrong-root
  grep -q 'job\.cc:[0-9]' output || fail "no line in: $(cat output)"
}

test_signals_to_the_launcher() {
  # shellcheck disable=SC2016 # The core's parent is the launcher.
  local core='kill -s "$0" "$PPID"; exec sleep 30'
  expect_status 143 tilecast run -n 1 sh -c "$core" TERM
  expect_status 129 env --default-signal=HUP tilecast run -n 1 sh -c "$core" HUP
  expect_status 130 env --default-signal=INT tilecast run -n 1 sh -c "$core" INT
}

test_wrong_calls() {
  expect_refusal tilecast run
  expect_refusal tilecast run --nonsense job
  expect_refusal tilecast run -n 0 job
  expect_refusal tilecast run -n 49 --chip scc job
  expect_refusal tilecast run ./missing
  expect_refusal tilecast run --chip missing.toml job
  expect_refusal tilecast run --set mpb=100 job
  expect_refusal tilecast run --algo broadcast=nonsense job
  expect_refusal tilecast run --chip scc --one-process --tag-output job
}

test_set_mpb() {
  local small large
  small=$(tilecast run -n 2 --set mpb=4K job mpb)
  large=$(tilecast run -n 2 job mpb)
  ((small > 0 && small <= 4096 && large > 512 * 1024 && large <= 1024 * 1024)) || fail "$small, $large"
}

test_algo() {
  local none one both
  none=$(cycles collectives -n 8 --chip scc)
  one=$(cycles collectives -n 8 --chip scc --algo broadcast=binomial)
  both=$(cycles collectives -n 8 --chip scc --algo broadcast=binomial --algo allreduce=binomial)
  expect_less "$none" "$one"
  expect_less "$one" "$both"
  expect_status 0 tilecast run -n 8 --algo broadcast=oc:k=7 --algo allreduce=recursive-multiplying:a4,a2 job collectives
}

test_tiles() {
  expect_equal "$(tilecast run -n 3 --chip scc job tiles | sort | xargs)" "0 at 0,0 1 at 0,0 2 at 1,0"
  expect_equal "$(tilecast run -n 2 --chip scc --tiles 5,3:1,2 job tiles | sort | xargs)" "0 at 5,3 1 at 1,2"
}

test_one_process() {
  expect_equal "$(tilecast run -n 4 --chip scc job globals)" 1
  expect_equal "$(tilecast run -n 4 --chip scc --one-process job globals)" 4
  local processes
  processes=$(cycles collectives -n 4 --chip scc)
  expect_equal "$(cycles collectives -n 4 --chip scc --one-process)" "$processes"
}

test_seed() {
  local first
  first=$(cycles collectives -n 4 --chip scc --seed 1)
  expect_equal "$(cycles collectives -n 4 --chip scc --seed 1)" "$first"
  (($(cycles collectives -n 4 --chip scc --seed 2) != first)) || fail "the seed has no effect"
}

# A million cycles at 1 GHz are 1,000 us, which meet 10 to 12 interruptions of 10 us.
test_noise() {
  cycles compute -n 2 --chip mesh --noise 100us:10us >/dev/null
  expect_json stats 'all(c["computing_us"] == 1000 and 100 <= c["interrupted_us"] <= 120 for c in j["cores"])'
}

test_host_time() {
  cycles collectives -n 2 --chip scc --host-time 1000 >/dev/null
  expect_json stats 'j["cores"][0]["computing_us"] > 1'
  cycles collectives -n 2 --chip scc >/dev/null
  expect_json stats 'j["cores"][0]["computing_us"] == 0'
}

test_no_contention() {
  cycles collectives -n 8 --chip scc >/dev/null
  expect_json stats 'j["contention"] and any(m["queued_us"] > 0 for m in j["mpbs"])'
  cycles collectives -n 8 --chip scc --no-contention >/dev/null
  expect_json stats 'not j["contention"] and all(r["queued_us"] == 0 for r in j["mpbs"] + j["links"])'
}

test_progress() {
  local core engine
  core=$(cycles overlap-compute -n 4 --chip mesh --progress core)
  expect_json stats 'j["engines"] == []'
  engine=$(cycles overlap-compute -n 4 --chip mesh --progress engine)
  expect_json stats 'len(j["engines"]) == 4'
  expect_less "$engine" "$core"
  expect_refusal tilecast run -n 4 --chip scc --progress engine job
  expect_status 0 tilecast run -n 4 --chip scc --set offload.issue_factor=4 --progress engine job collectives
}

test_check() {
  local mode
  expect_status 0 tilecast run -n 3 --check job collectives
  for mode in race unwritten mismatch; do
    expect_status 0 tilecast run -n 3 --chip scc job "$mode"
    expect_status 125 tilecast run -n 3 --check job "$mode"
    # docs/checking.md lists these as the reports' first words.
    expect_in output "tilecast: $mode"
  done
}

test_trace() {
  local plain
  plain=$(cycles collectives -n 3 --chip scc)
  expect_equal "$(cycles collectives -n 3 --chip scc --trace trace)" "$plain"
  expect_json trace 'j["format"] == 1 and {"B", "E", "s", "f"} <= {e["ph"] for e in j["traceEvents"]}'
  expect_json trace '[(e["args"]["root"], e["args"]["bytes"]) for e in j["traceEvents"]
    if e["ph"] == "B" and e["name"] == "broadcast"] == [(0, 8000)] * 3'
  expect_json trace '{e["tid"] for e in j["traceEvents"] if e.get("name") == "allreduce"} == {1, 2, 3}'
}

test_emulated_statistics() {
  cycles collectives -n 4 --chip scc >/dev/null
  expect_json stats '[j[k] for k in ("format", "chip", "topology", "columns", "rows")] == [1, "scc", "mesh", 6, 4]
    and abs(j["cycles"] - j["time_us"] / 0.001875) <= 1
    and [(c["core"], c["x"], c["y"]) for c in j["cores"]] == [(0, 0, 0), (1, 0, 0), (2, 1, 0), (3, 1, 0)]
    and abs(j["time_us"] - max(c["copying_us"] + c["waiting_us"] + c["computing_us"] + c["interrupted_us"]
                               for c in j["cores"])) < 1e-3
    and {(l["x"], l["y"], l["to_x"], l["to_y"], l["direction"]) for l in j["links"]}
        == {(0, 0, 1, 0, "east"), (1, 0, 0, 0, "west")}
    and len(j["mpbs"]) == 2 and len(j["controllers"]) == 4
    and all({"x", "y", "packets", "bytes", "busy_us", "queued_us"} <= set(r)
            for r in j["links"] + j["mpbs"] + j["controllers"])'
}

test_native_statistics() {
  expect_status 42 tilecast run -n 2 --stats stats job status
  [[ ! -e stats ]] || fail "a job that failed wrote statistics"
  expect_status 0 tilecast run -n 2 --set mpb=64K --stats stats job collectives
  expect_json stats '[j["format"], j["chip"], j["mpb_bytes"]] == [1, "native", 65536]
    and j["processors"] >= 1 and j["time_us"] > 0 and [c["core"] for c in j["cores"]] == [0, 1]
    and all({"x", "y", "cpus", "waits", "yields", "sleeps"} <= set(c) and c["bytes_moved"] >= 8000
            for c in j["cores"])'
}

run_cases
