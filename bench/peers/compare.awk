# Compares the contestants of run.sh. Each input line is: CONTESTANT ROUND OP BYTES TIME.
#
# Times are compared within a round, since the machine drifts between rounds. A cell's speed-up is
# the median ratio against each peer, and then the least of those.
#
#   entrants  the contestants; those with "mpi" in their names are peers, and "floor" is the floor
#   means     sets of operations, such as "barrier,pingpong reduce", to take geometric means over
#   unit      of the times

{
  cell = $3 " " $4
  if (!(cell in known)) cells[known[cell] = ++cell_count] = cell
  time[$1, cell, $2] = $5
  if ($2 + 1 > rounds) rounds = $2 + 1
}

# Of the times of `who`, each divided by that of `base` in the same round if a base is given.
function median(who, cell, base,    round, value, sorted, i) {
  if (!((who, cell, 0) in time)) return 0
  for (round = 0; round < rounds; round++) {
    value = time[who, cell, round] / (base ? time[base, cell, round] : 1)
    for (i = round; i > 0 && sorted[i - 1] > value; i--) sorted[i] = sorted[i - 1]
    sorted[i] = value
  }
  return (sorted[int((rounds - 1) / 2)] + sorted[int(rounds / 2)]) / 2
}

# The least median among the contestants whose names match.
function least(names, cell, base,    i, value, best) {
  for (i = 1; i <= entrant_count; i++) {
    if (entrant[i] !~ names) continue
    value = median(entrant[i], cell, base)
    if (value && (!best || value < best)) best = value
  }
  return best
}

function figure(value) {
  return value ? sprintf(value < 10 ? "%.3f" : value < 1000 ? "%.1f" : "%.0f", value) : "-"
}
function ratio(value) { return value ? sprintf("%.2f", value) : "-" }

function size(bytes) {
  if (bytes == 0) return ""
  if (bytes % 1048576 == 0) return bytes / 1048576 " MiB"
  return bytes % 1024 == 0 ? bytes / 1024 " KiB" : bytes " B"
}

function print_mean(ops,    i, part, gain, logs, floor_logs, floors, count, worst, worst_cell) {
  for (i = 1; i <= cell_count; i++) {
    split(cells[i], part, " ")
    gain = least("mpi", cells[i], ours[1])
    if (!gain || !index("," ops ",", "," part[1] ",")) continue
    logs += log(gain)
    if (("floor", cells[i], 0) in time) {
      floor_logs += log(least("mpi", cells[i], "floor"))
      floors++
    }
    if (!count++ || gain < worst) {
      worst = gain
      worst_cell = part[1] (part[2] ? " at " size(part[2]) : "")
    }
  }
  gsub(",", ", ", ops)
  if (!count) return
  printf "geometric mean %.2f over %d %s of %s; least %.2f (%s)\n", exp(logs / count), count,
         count == 1 ? "cell" : "cells", ops, worst, worst_cell
  if (floors == count) printf "  the floor has %.2f\n", exp(floor_logs / count)
}

END {
  entrant_count = split(entrants, entrant, " ")
  printf "%-24s", "times in " unit
  for (i = 1; i <= entrant_count; i++) {
    name = entrant[i]
    sub("/.*", "", name)
    if (name in listed) continue
    columns[listed[name] = ++column_count] = name
    if (name !~ /mpi|floor/) ours[++our_count] = name
    printf " %11s", name
  }
  for (i = 1; i <= our_count; i++) printf " %11s", i == 1 ? "speed-up" : "(" ours[i] ")"
  print ("floor" in listed) ? "  over floor" : ""

  for (c = 1; c <= cell_count; c++) {
    split(cells[c], part, " ")
    printf "%-16s %7s", part[1], size(part[2])
    for (i = 1; i <= column_count; i++) printf " %11s", figure(least("^" columns[i], cells[c]))
    for (i = 1; i <= our_count; i++) printf " %11s", ratio(least("mpi", cells[c], ours[i]))
    share = median("floor", cells[c], ours[1])
    print ("floor" in listed) ? sprintf(" %11s", ratio(share ? 1 / share : 0)) : ""
  }

  set_count = split(means, sets, " ")
  for (i = 1; i <= set_count; i++) print_mean(sets[i])
}
