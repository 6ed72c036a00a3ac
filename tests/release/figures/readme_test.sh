#!/usr/bin/env bash
# The emulated figures of the README, to the digits that it prints.
source tests/release/setup.sh

# Against OC-Bcast at its best k, as in docs/planner.md.
test_broadcast_against_oc_bcast() {
  bench broadcast --chip scc --cold --sizes 32,1M --algo auto --algo oc:k=2 --algo oc:k=7 --algo oc:k=47
  local time='[r["time_us"] for r in rows]'
  expect_equal "$(evaluate results "'%.2f' % (min(${time}[5:]) / ${time}[4])")" 1.33
  expect_equal "$(evaluate results "'%.2f' % (${time}[0] / min(${time}[1:4]))")" 0.30
}

test_validation() {
  tilecast validate >table
  # A point's line has the measured value, the emulated value and the error.
  awk '/[0-9] +[0-9.]+ +[-+][0-9.]+%/ {
         fitted += $NF == "calibration"
         last = NF - ($NF == "calibration")
         error = 100 * ($(last - 1) / $(last - 2) - 1)
         if (error < 0) error = -error
         if (error > worst) worst = error
         sum += error
         ++points
       }
       END { printf "%d points, %d fitted, mean %.1f, worst %.1f", points, fitted, sum / points, worst }' table >errors
  expect_equal "$(cat errors)" "19 points, 17 fitted, mean 0.4, worst 2.0"
  grep -Eq '\b19\b.* 0\.4%.* 2\.0%' table || fail "no such summary in: $(cat table)"
}

run_cases
