#!/usr/bin/env bash
# `tilecast bench`: its operations, options, algorithms and exit statuses.
source tests/release/setup.sh

operations="put get pingpong barrier broadcast reduce allreduce scatter gather allgather reduce-scatter alltoall scan"

# column FIELD: of the file `results`, on one line.
column() { evaluate results "' '.join(str(r['$1']) for r in rows)"; }

test_all_operations_emulated() {
  bench all --chip scc --cores 2 --sizes 64
  expect_json results "{r['op'] for r in rows} >= set('$operations'.split())"
  expect_json results 'j["format"] == 1 and j["version"] and {"cpu", "cpus", "system"} <= set(j["machine"])
    and all(r["time_us"] >= r["bound_us"] > 0 and abs(r["cycles"] - r["time_us"] / 0.001875) <= 1
            and (r["chip"], r["algorithm"], r["repetitions"], r["stddev_us"]) == ("scc", "auto", 1, 0)
            and r["bytes"] == (0 if r["op"] == "barrier" else 64) for r in rows)'
}

test_all_operations_natively() {
  # shellcheck disable=SC2086 # One word for each operation.
  bench $operations -n 2 --sizes 64 --repeat 1 --set mpb=64K
  expect_equal "$(column op)" "$operations"
  expect_json results 'all(r["time_us"] > 0 and "oversubscribed" in r and not {"chip", "cycles"} & set(r) for r in rows)'
}

# Each name and parameter of docs/algorithms.md. The command checks the data that they deliver.
test_every_algorithm() {
  local seven="binomial ring multilink-tree multilink-bucket direct:k=2" op specs spec options
  while read -r op specs; do
    options=()
    for spec in $specs; do options+=(--algo "$spec"); done
    bench "$op" --chip torus --cores 12 --sizes 960 "${options[@]}"
    expect_json results "[r['algorithm'] for r in rows] == '$specs'.split() and all(
      r['op'] == 'pingpong' or set(r['algorithm'].replace(':', ',').split(','))
                               <= set(r['chosen'].replace(':', ',').split(',')) for r in rows)"
  done <<END
pingpong rendezvous pipelined
barrier dissemination:k=3 tree:k=2 hierarchy:k=2
broadcast $seven tree:k=3,chunk=96 mesh-tree hierarchy disjoint-trees:trees=4 oc:k=7 scatter-allgather
reduce $seven tree mesh-tree hierarchy pipelined-ring fnomial:f=3,split=2 pipelined-binomial
allreduce $seven tree mesh-tree hierarchy rotating-trees:spines=2 pipelined-ring:k=2 recursive-doubling halving-doubling
allreduce recursive-multiplying:a4,a3 recursive-multiplying:c8m2,a2,a4,e8m2 recursive-multiplying:m3g3a3,n3g3a3
scatter $seven
gather $seven
allgather $seven pipelined-ring bruck
reduce-scatter $seven pipelined-ring halving-doubling pipelined-binomial
alltoall direct pairwise
scan direct recursive-doubling chain
END
}

test_algo_all() {
  bench scan --chip scc --cores 4 --sizes 64 --algo all
  expect_json results '{r["algorithm"] for r in rows} >= {"auto", "direct", "recursive-doubling", "chain"}'
}

test_lists_and_defaults() {
  bench barrier --chip scc --cores 2..48
  expect_equal "$(column cores)" "2 4 8 16 32 48"
  bench broadcast --chip mesh --cores 3..7:2 --sizes 8,1K
  expect_equal "$(column cores), $(column bytes)" "3 3 5 5 7 7, 8 1024 8 1024 8 1024"
  bench barrier put pingpong --chip wormhole
  expect_equal "$(column cores), $(column bytes)" "80 2 2 2 2 2, 0 32 4096 32 4096 1048576"
}

test_set_and_sweep() {
  bench barrier --chip mesh --cores 4 --set MPB=8K --sweep network.hop-cycles=2,200 --sweep line=32,64
  expect_json results 'sorted(tuple(r["settings"][k] for k in ("mpb", "network.hop_cycles", "line")) for r in rows)
    == [("8K", hop, line) for hop in ("2", "200") for line in ("32", "64")]
    and all((r["cycles"] > 200) == (r["settings"]["network.hop_cycles"] == "200") for r in rows)'
}

test_type_and_progress() {
  bench reduce --chip mesh --cores 4 --sizes 1K --type float64,int64,int32 --progress core,engine --algo fnomial:f=4
  expect_json results 'len(t := {(r["type"], r["progress"]): r["cycles"] for r in rows}) == 6
    and t["float64", "engine"] > t["int64", "engine"] > t["int64", "core"]'
}

# expect_slower "OPTION..." ARGUMENT...: the options make the one point slower.
expect_slower() {
  local before options
  read -ra options <<<"$1"
  bench "${@:2}"
  before=$(column cycles)
  bench "${@:2}" "${options[@]}"
  expect_json results "len(rows) == 1 and rows[0]['cycles'] > $before"
}

test_cold() {
  expect_slower --cold broadcast --chip scc --cores 2 --sizes 4K
  expect_equal "$(column cold)" True
}

test_burst() {
  expect_slower "--burst 8" put --chip wormhole --sizes 64
  expect_equal "$(column burst) $(column bytes)" "8 64"
}

test_tiles() {
  expect_slower "--tiles 0,0:5,3" get --chip scc --sizes 64
  expect_equal "$(column tiles)" 0,0:5,3
}

test_noise_seed_and_repeat() {
  expect_slower "--noise 1us:300ns" barrier --chip mesh --cores 4
  expect_json results 'rows[0]["stddev_us"] > 0 and [rows[0][k] for k in ("noise", "seed", "repetitions")] == ["1us:300ns", 0, 200]'
  local first
  first=$(column time_us)
  bench barrier --chip mesh --cores 4 --noise 1us:300ns --seed 7
  expect_json results "rows[0]['seed'] == 7 and rows[0]['time_us'] != $first"
  bench barrier --chip mesh --cores 4 --repeat 3
  expect_equal "$(column repetitions)" 3
}

test_formats_agree() {
  local sweep=(barrier --chip scc --cores 5) cycles
  bench "${sweep[@]}"
  cycles=$(column cycles)
  tilecast bench "${sweep[@]}" >usual
  tilecast bench "${sweep[@]}" --format table | cmp - usual
  expect_word usual "$cycles"
  tilecast bench "${sweep[@]}" --format csv >rows.csv
  expect_json results "[(c['cycles'], c['format']) for c in __import__('csv').DictReader(open('rows.csv'))] == [('$cycles', '1')]"
}

test_shards_and_jobs_give_the_same_file() {
  local sweep=(barrier --chip scc --cores 2..7:1)
  bench "${sweep[@]}" --jobs 1 --output whole.json
  bench "${sweep[@]}" -j 2 --shard 1/2 -o parts.json
  expect_json parts.json 'len(rows) == 3'
  bench "${sweep[@]}" --shard 2/2 -o parts.json
  cmp whole.json parts.json
}

test_a_saved_point_is_not_measured_again() {
  bench barrier --chip scc --cores 2 --output saved.json
  sed -i 's/"cycles": *[0-9]*/"cycles":123456789/' saved.json
  bench barrier --chip scc --cores 2,3 --output saved.json
  expect_json saved.json '[r["cycles"] == 123456789 for r in rows] == [True, False]'
}

test_a_program() {
  # shellcheck disable=SC2016 # For the inner shell.
  bench program --chip scc --cores 4 --sizes 5,6 --algo auto --algo broadcast=binomial -- \
    sh -c 'touch "size$0" && exec job collectives' '{size}'
  expect_equal "$(echo size*)" "size5 size6"
  expect_equal "$(column algorithm)" "auto broadcast=binomial auto broadcast=binomial"
  expect_json results 'rows[0]["op"] == "program" and "{size}" in rows[0]["program"] and rows[0]["cycles"] < rows[1]["cycles"]'
  bench program --cores 2 -- job
  expect_equal "$(column repetitions)" 3
}

test_a_failed_point_leaves_the_others() {
  expect_status 1 tilecast bench program --chip scc --cores 1,2 --output saved.json -- job status
  expect_json saved.json '[r["cores"] for r in rows] == [1]'
}

test_wrong_calls() {
  expect_refusal tilecast bench
  expect_refusal tilecast bench nonsense
  expect_refusal tilecast bench barrier --algo nonsense
  expect_refusal tilecast bench barrier --format nonsense
  expect_refusal tilecast bench barrier --shard 3/2
  expect_refusal tilecast bench allreduce --chip scc --cores 5 --sizes 8 --algo recursive-multiplying:a2,a2
}

run_cases
