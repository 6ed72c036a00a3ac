#!/usr/bin/env bash
# `tilecast reproduce`: every figure of the five papers' claims, results and measurements.
source tests/release/setup.sh

# One run serves all cases, because it takes most of this folder's time.
tilecast reproduce >"$TEST_TMPDIR/all" || exit

# section PAPER
section() { awk -v paper="$1" '/^[^ ]/ { within = $1 == paper } within' "$TEST_TMPDIR/all"; }

# figures PAPER HEADING: the numbers in that paragraph, whatever its words.
figures() {
  section "$1" | awk -v heading="$2" '/^  [^ ]/ { within = $1 == heading } within' |
    grep -oE -- '-?[0-9]+([.,][0-9]+)?%?' | xargs
}

# expect_table PAPER <ROWS: the rows under the headings of its table, whatever their spacing.
expect_table() { diff - <(section "$1" | sed '1,/^$/d' | awk 'NR > 1 && NF { $1 = $1; print }'); }

test_oc_bcast() {
  expect_equal "$(figures oc-bcast Claim)" "27%"
  # The first is the k of oc:k=7. 37.9 / 14.4 is 2.63, and 17 / 8.12 is 2.09.
  expect_equal "$(figures oc-bcast Result)" "7 2.63 109%"
  expect_table oc-bcast <<'END'
oc:k=7 8.12 µs 37.9 MB/s
binomial 17 µs 5.7 MB/s
scatter-allgather 234 µs 14.4 MB/s
auto 2.41 µs 50.5 MB/s
END
}

test_recursive_multiplying() {
  expect_equal "$(figures recursive-multiplying Claim)" "8% 40%"
  expect_equal "$(figures recursive-multiplying Result)" "12% 24% 0% 14%"
  expect_table recursive-multiplying <<'END'
wormhole 16 550 ns 486 ns 12% a4,a4,chunk=8
wormhole 48 887 ns 691 ns 22% a4,a4,a3,chunk=8
wormhole 61 1.11 µs 842 ns 24% m1g20a3,a5,n1g15a4,chunk=8
wormhole 80 1.03 µs 854 ns 17% a5,a4,a4,chunk=8
scc 16 5.45 µs 5.45 µs 0% a2,a2,a2,a2,chunk=8
scc 31 7.24 µs 6.92 µs 4% m7g12a2,a2,a3,n7g12a2,chunk=8
scc 48 8.68 µs 7.49 µs 14% a3,a2,a2,a2,a2,chunk=8
END
}

# At 16 bytes a nanosecond, 63 blocks of 64 KiB take 258 us, and 2 x 63/64 of 1 MiB take 129 us.
test_multilink() {
  expect_equal "$(figures multilink Result)" "0.28 3.62 0.32 3.12"
  expect_table multilink <<'END'
allgather 64 KiB 259 µs 258 µs 71.5 µs
allreduce 1 MiB 129 µs 129 µs 41.5 µs
END
}

test_offload() {
  expect_equal "$(figures offload Claim)" "1,812 121% 39% 100"
  expect_equal "$(figures offload Result)" "54% 2.8 52% 2.8"
  expect_table offload <<'END'
int32 core 79.4 µs 16.5 µs fnomial:f=7,split=1,chunk=4
int32 engine 51.7 µs 6 µs fnomial:f=6,split=1,chunk=4
float64 core 79.4 µs 16.5 µs fnomial:f=7,split=1,chunk=8
float64 engine 52.2 µs 5.92 µs fnomial:f=6,split=1,chunk=8
END
}

test_streaming() {
  expect_equal "$(figures streaming Claim)" "18% 16"
  expect_equal "$(figures streaming Result)" "4 16 6% 19% 2% 6%"
  expect_table streaming <<'END'
wormhole 4 21.5 ms 20.3 ms 6%
wormhole 8 12.3 ms 11 ms 12%
wormhole 16 7.65 ms 6.4 ms 19%
scc 4 44.6 ms 43.6 ms 2%
scc 8 27.5 ms 26.7 ms 3%
scc 16 19.1 ms 18.1 ms 6%
END
}

test_a_named_paper_runs_alone() {
  expect_equal "$(tilecast reproduce recursive-multiplying)" "$(section recursive-multiplying)"
}

run_cases
