# What the scripts share. Their arguments are programs, which this puts into PATH, so that no
# script depends on where a program is built.
source tests/cases.sh

mkdir -p "$TEST_TMPDIR/bin"
for program; do ln -sf "$(realpath "$program")" "$TEST_TMPDIR/bin/${program##*/}"; done
PATH=$TEST_TMPDIR/bin:$PATH
unset RCCE_RSH

# evaluate FILE EXPRESSION: prints a Python expression of `j`, the file's JSON, and `rows`, its results.
evaluate() {
  python3 -c 'import json, sys
j = json.load(open(sys.argv[1]))
rows = j.get("results")
print(eval("(" + sys.argv[2] + ")"))' "$@"
}

# expect_json FILE CONDITION: the condition is an expression for `evaluate`.
expect_json() { [[ $(evaluate "$@") == True ]] || fail "not so: $2, in: $(head -c 4000 "$1")"; }

# expect_word FILE WORD
expect_word() { grep -qwF -- "$2" "$1" || fail "no word '$2' in: $(head -c 4000 "$1")"; }

# expect_refusal COMMAND...: a wrong call has status 2, and says something.
expect_refusal() {
  expect_status 2 "$@"
  [[ -s output ]] || fail "no message from $*"
}

# bench ARGUMENT...: leaves the results in the file `results`.
bench() { tilecast bench --format json "$@" >results; }
