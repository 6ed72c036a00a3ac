/* How a lease ends (lib/runtime/lease_pool.hpp). Three members make two calls each. At any time
 * between its calls, a member may offer the lease, or try to take it for another team.
 *
 * All members must run each call in the same way, on the lease or as messages, and no member may
 * give its lines away while another has yet to finish a call that used them. */

#define MEMBERS 3
#define CALLS 2

/* A fault leaves out one rule. */
#define NO_COUNT 1
#define NO_WAIT_FOR_TAKER 2
#define NO_TAKING_WORD 3
#define NO_HELD_WORD 4
#ifndef FAULT
#define FAULT 0
#endif

#define ENDED 0
#define HELD 1
#define OFFERED 2
#define TAKING 3
#define WORD(state, calls) ((state) + 4 * (FAULT == NO_COUNT -> 0 : (calls)))
#define STATE(word) ((word) % 4)

#define UNDECIDED 0
#define LEASE 1
#define MESSAGES 2

byte word[MEMBERS] = HELD;
byte way[CALLS] = UNDECIDED;
byte finished[MEMBERS];

inline end_lease() {
  atomic {
    for (other : 0 .. MEMBERS - 1) {
      assert(finished[other] >= CALLS || way[finished[other]] != LEASE)
    }
    word[_pid] = ENDED;
    state = ENDED
  }
}

inline take() {
  word[_pid] = WORD((FAULT == NO_TAKING_WORD -> OFFERED : TAKING), calls);
  other = 0;
  do
  :: other == MEMBERS -> end_lease(); break
  :: else ->
    seen = word[other];
    if
    :: seen == ENDED -> other = MEMBERS
    :: seen == WORD(OFFERED, calls) || seen == WORD(TAKING, calls) -> other++
    :: else -> word[_pid] = WORD(OFFERED, calls); break
    fi
  od
}

inline withdraw() {
  word[_pid] = (FAULT == NO_HELD_WORD -> word[_pid] : HELD);
  state = HELD;
  other = 0;
  do
  :: other == MEMBERS -> break
  :: else ->
    atomic { STATE(word[other]) != TAKING || FAULT == NO_WAIT_FOR_TAKER -> seen = word[other] }
    if
    :: seen == ENDED -> end_lease(); break
    :: else -> other++
    fi
  od
}

active [MEMBERS] proctype member() {
  byte state = HELD;
  byte calls, other, seen;
end:
  do
  :: state == HELD -> word[_pid] = WORD(OFFERED, calls); state = OFFERED
  :: state == OFFERED -> take(); atomic { other = 0; seen = 0 }
  :: calls < CALLS ->
    if
    :: state == OFFERED -> withdraw()
    :: else
    fi;
    atomic {
      seen = (state == HELD -> LEASE : MESSAGES);
      assert(way[calls] == UNDECIDED || way[calls] == seen);
      way[calls] = seen;
      other = 0;
      seen = 0
    }
    /* Like the root of a broadcast, a member may finish before the others begin. */
    atomic { calls++; finished[_pid] = calls }
  od
}
