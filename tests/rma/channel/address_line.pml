/* rma/channel/address_line.hpp on 3 cores. In each call each core offers its buffer or not, and a
 * buffer's address is the number of its call. Nothing else keeps the cores in step.
 *
 * Without PUSHES it is used as in one_sided_executor.hpp, and with it as in put_targets.hpp. */

#define CORES 3
#define CALLS 3

/* Each takes one rule away. */
#define LATER_FLAG_MEANS_YES 1
#define NO_WAIT_AT_THE_END 2
#define FLAG_BEFORE_ADDRESS 3

bool pushes;
byte fault;
byte flag[CORES], address[CORES], credit[CORES];
byte lent[CORES];      /* The call for which others may touch this core's buffer, or 0. */
byte outcome[CALLS + 1]; /* 1 if some core has run it one-sided, and 2 if some core has not. */
byte chunks[CORES];    /* Bit n: this core's chunk of call n has come. */

#define answered(core) (flag[core] >= 2 * call)
#define says_yes(core) \
  (fault == LATER_FLAG_MEANS_YES -> flag[core] % 2 == 1 : flag[core] == 2 * call + 1)
/* A chain, whose root moves on with each call. */
#define is_root (me == call % CORES)
#define is_leaf ((me + 1) % CORES == call % CORES)

inline publish() {
  if
  :: offers = false; flag[me] = 2 * call
  :: offers = true ->
    lent[me] = call;
    if
    :: fault == FLAG_BEFORE_ADDRESS -> flag[me] = 2 * call + 1; address[me] = call
    :: else -> address[me] = call; flag[me] = 2 * call + 1
    fi
  fi
}

inline touch(core) { assert(address[core] == call && lent[core] == call) }

inline one_sided() {
  for (other : 0 .. CORES - 1) {
    if
    :: atomic { offers && answered(other) -> offers = says_yes(other) }
    :: !offers
    fi
  }
  atomic {
    assert(outcome[call] != (offers -> 2 : 1));
    outcome[call] = (offers -> 1 : 2)
  }
  if
  :: offers ->
    atomic { touch(0); touch(1); touch(2) }
    credit[me] = call;
    fault == NO_WAIT_AT_THE_END || (credit[0] >= call && credit[1] >= call && credit[2] >= call)
  :: else
  fi
}

inline put() {
  is_root || (fault == NO_WAIT_AT_THE_END && is_leaf) || chunks[me] & 1 << call;
  other = (me + 1) % CORES;
  if
  :: is_leaf
  :: else ->
    atomic { answered(other) -> offers = says_yes(other) }
    if
    :: offers -> touch(other)
    :: else /* Through a slot. */
    fi;
    chunks[other] = chunks[other] | 1 << call
  fi
}

proctype Core(byte me) {
  byte call, other;
  bool offers;
  for (call : 1 .. CALLS) {
    publish();
    if
    :: pushes -> put()
    :: else -> one_sided()
    fi;
    atomic { lent[me] = 0; offers = false; other = 0 }
  }
}

init {
  atomic {
    c_code {
      now.pushes = atoi(getenv("PUSHES"));
      now.fault = atoi(getenv("FAULT"));
    };
    run Core(0);
    run Core(1);
    run Core(2)
  }
}
