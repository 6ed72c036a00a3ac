/* The cells, slots and credit lines of rma/channel, as collectives/executor uses them, on 3 cores.
 *
 * The cores make CALLS collectives back to back, of any kind, root and size. A slot that is reused
 * too early fails the reader's assertion, or hides its flag and so ends in a deadlock.
 *
 * A receive, the credit that follows it and the start of the next call are one step here. That is
 * the earliest that a writer could see them, and the executor publishes before every wait.
 *
 * A credit that a paced core infers must never exceed the real one. Then it admits no write that
 * reading the line would not, so the model asserts that, and need not keep it. Between two calls a
 * message may borrow a core's slots; messages.pml follows it until it gives them back.
 *
 * The environment gives CALLS, PUSHES and FAULT, so that one build of the verifier serves all. */

#define CORES 3
#define CELLS 2
#define LINES 2     /* Cut into two narrow slots, or one wide one. */
#define FIRST CELLS /* So that no reuse limit is negative, and no sequence number matches a fresh cell. */
#define MOST_CALLS 5
#define MOST_READS 3

/* Each takes one rule away. */
#define NO_WAIT_FOR_CELL 1
#define NO_WAIT_FOR_SLOT 2
#define NO_WAIT_AFTER_CUT 3
#define FLOOR_AFTER_ANY_CALL 4
#define FLOOR_AT_THE_END 5
#define NO_CREDIT_AT_THE_START 6
#define FALLING_LANES 7
#define NO_PACING 8
#define NO_WAIT_BEFORE_LENDING 9

mtype = { BARRIER, BROADCAST, CHAIN, SCATTER, GATHER, ALLTOALL, SHIFT, IN_CELL, NARROW, WIDE };

typedef Call { mtype kind; mtype size; byte root; byte begun };
typedef Mpb { byte credit; byte cell[CELLS]; byte line[LINES] };
typedef Transfer { byte at; byte peers }; /* A sequence number, and a set of cores. */
typedef Queue { byte count; Transfer item[MOST_READS] };

byte calls;
bool pushes;
byte fault;
Call call[MOST_CALLS];
Mpb mpb[CORES];

#define next_send sends.item[0]
#define next_recv recvs.item[0]
#define after(core, places) (((core) + (places)) % CORES)
#define only(core) (1 << (core))
#define core_of(set) ((set) >> 1)

/* Credits::passed */
#define lags(core, set, sequence) (((set) & only(core)) && mpb[core].credit < (sequence))
#define passed(set, sequence) \
  (floor >= (sequence) || !(lags(0, set, sequence) || lags(1, set, sequence) || lags(2, set, sequence)))

/* Channel::reuse_limit */
#define last_round(sequence) ((sequence) - slots + 1)
#define slot_reuse_limit(sequence) \
  (last_round(sequence) >= cut_at || fault == NO_WAIT_AFTER_CUT -> last_round(sequence) : cut_at)
#define cell_reuse_limit(sequence) (fault == NO_WAIT_FOR_CELL -> 0 : (sequence) - CELLS + 1)
#define reuse_limit \
  (size == IN_CELL || fault == NO_WAIT_FOR_SLOT -> cell_reuse_limit(next_send.at) : slot_reuse_limit(next_send.at))

/* Channel::locate: a slot's first and last line. */
#define first_line(sequence) (((sequence) - cut_at) % slots)
#define last_line(sequence) (first_line(sequence) + LINES / slots - 1)

/* Channel::await_readers, which stops at the first pending read that is not below the reuse limit. */
#define is_old(n) (n < reads.count && reads.item[n].at < reuse_limit)
#define retires(n, rest) (!is_old(n) || (passed(reads.item[n].peers, reads.item[n].at + 1) && rest))
#define free_here retires(0, retires(1, retires(2, true)))

/* Channel::slots_idle, for a core that has sent nothing in this call: it may as well not have begun. */
#define is_read(n) (n >= reads.count || reads.item[n].at >= lend_limit || \
  fault == NO_WAIT_BEFORE_LENDING || passed(reads.item[n].peers, reads.item[n].at + 1))
#define may_lend (!pushes && (reads.count == 0 || reads.item[reads.count - 1].at < first) && \
  is_read(0) && is_read(1) && is_read(2))

/* ChunkExecutor::paced_ and may_run_ahead */
#define paced (pushes && size != IN_CELL)
#define may_run_ahead (!paced || fault == NO_PACING || next_send.at <= next_recv.at + 1)

/* ChunkIterator: only an alltoall and a shift have sends whose data is final before they are due. */
#define next_send_is_due (sends.count > 0 && (recvs.count == 0 || next_send.at <= next_recv.at))
#define may_next_send (next_send_is_due || \
  (sends.count > 0 && (kind == ALLTOALL || kind == SHIFT) && may_run_ahead))
#define may_take (recvs.count > 0 && !next_send_is_due)
#define host (pushes -> me : core_of(next_recv.peers))

inline append(queue, sequence, set) {
  queue.item[queue.count].at = sequence;
  queue.item[queue.count].peers = set;
  queue.count++
}

inline drop_first(queue) {
  queue.count--;
  for (i : 1 .. queue.count) {
    queue.item[i - 1].at = queue.item[i].at;
    queue.item[i - 1].peers = queue.item[i].peers
  }
  queue.item[queue.count].at = 0;
  queue.item[queue.count].peers = 0;
  i = 0
}

inline transfer(sequence, from, to) {
  if
  :: me == from -> append(sends, sequence, to)
  :: only(me) & (to) -> append(recvs, sequence, only(from))
  :: else
  fi
}

/* The first core to reach a call decides what it is. The cores are alike, so the first root is 0. */
inline choose(it) {
  if
  :: it.kind = BARRIER
  :: it.kind = BROADCAST
  :: it.kind = CHAIN
  :: it.kind = GATHER
  :: it.kind = ALLTOALL
  :: pushes -> it.kind = SHIFT /* Long enough for pacing to matter. */
  :: !pushes -> it.kind = SCATTER /* Pushed, it uses the slots of a broadcast. */
  fi;
  if
  :: it.kind != SHIFT -> it.size = IN_CELL
  :: it.kind != BARRIER -> it.size = NARROW
  :: it.kind != BARRIER && it.kind != SCATTER && it.kind != SHIFT ->
    it.size = WIDE /* One slot admits one lane. */
  fi;
  if
  :: it.root = 0
  :: done > 0 && it.kind != BARRIER && it.kind != ALLTOALL -> it.root = 1
  :: done > 0 && it.kind != BARRIER && it.kind != ALLTOALL -> it.root = 2
  fi
}

inline list_transfers(root_core) {
  if
  :: kind == BROADCAST && pushes ->
    transfer(first, root_core, only(after(root_core, 1)));
    transfer(first, root_core, only(after(root_core, 2)))
  :: kind == BROADCAST && !pushes ->
    transfer(first, root_core, only(after(root_core, 1)) | only(after(root_core, 2)))
  :: kind == CHAIN ->
    transfer(first, root_core, only(after(root_core, 1)));
    transfer(first + 1, after(root_core, 1), only(after(root_core, 2)))
  :: kind == SCATTER -> /* Two lanes of one tick. */
    transfer(first + (fault == FALLING_LANES), root_core, only(after(root_core, 1)));
    transfer(first + (fault != FALLING_LANES), root_core, only(after(root_core, 2)))
  :: kind == GATHER ->
    transfer(first, after(root_core, 1), only(root_core));
    transfer(first + 1, after(root_core, 2), only(root_core))
  :: kind == SHIFT ->
    for (i : 0 .. 2) {
      transfer(first + i, root_core, only(after(root_core, 1)));
      transfer(first + i, after(root_core, 1), only(after(root_core, 2)))
    }
    i = 0
  :: kind == ALLTOALL || kind == BARRIER ->
    append(sends, first, only(after(me, 1)));
    append(recvs, first, only(after(me, 2)));
    append(sends, first + 1, only(after(me, 2)));
    append(recvs, first + 1, only(after(me, 1)))
  fi
}

/* Channel::reserve */
inline reserve() {
  first = next;
  next = next + (kind == BROADCAST -> 1 : (kind == SHIFT -> 3 : 2));
  lend_limit = (pushes -> 0 : slots_used_until);
  if
  :: size != IN_CELL && slots != (size == WIDE -> 1 : 2) ->
    slots = (size == WIDE -> 1 : 2);
    cut_at = slots_used_until
  :: else
  fi;
  slots_used_until = (size == IN_CELL -> slots_used_until : next)
}

inline report_credit() { mpb[me].credit = (recvs.count > 0 -> next_recv.at : next) }

/* TaskExecutor::begin_segment. The last core forgets the call, so that histories can merge. */
inline begin(it) {
  kind = it.kind;
  size = it.size;
  hears_from_all = kind == BARRIER || kind == ALLTOALL || (kind == GATHER && me == it.root);
  reserve();
  list_transfers(it.root);
  if
  :: pushes && kind != BARRIER && fault != NO_CREDIT_AT_THE_START -> report_credit()
  :: else
  fi;
  it.begun++;
  if
  :: it.begun == CORES -> it.kind = 0; it.size = 0; it.root = 0
  :: else
  fi
}

inline fill(core) {
  if
  :: size != IN_CELL ->
    mpb[core].line[first_line(next_send.at)] = next_send.at;
    mpb[core].line[last_line(next_send.at)] = next_send.at
  :: else
  fi;
  mpb[core].cell[next_send.at % CELLS] = next_send.at;
  drop_first(sends)
}

inline finish() {
  if
  :: hears_from_all || fault == FLOOR_AFTER_ANY_CALL ->
    floor = (fault == FLOOR_AT_THE_END -> next : first)
  :: else
  fi;
  kind = 0;
  size = 0;
  first = 0;
  lend_limit = 0;
  hears_from_all = false;
  done++
}

proctype Core(byte me) {
  byte next = FIRST, floor = FIRST, cut_at = FIRST, slots_used_until = FIRST;
  byte done, first, slots, lend_limit, i;
  mtype kind, size;
  bool hears_from_all;
  Queue sends, recvs, reads;

  do
  :: atomic {
      if
      :: kind == 0 && done < calls
      :: kind != 0 && sends.count == 0 && recvs.count == 0 /* It has no part in the call. */
      /* A signal is a write of the sender's credit line. */
      :: d_step {
          kind == BARRIER && next_send_is_due ->
          mpb[me].credit = next_send.at + 1;
          drop_first(sends)
        }
      :: d_step {
          kind == BARRIER && may_take && passed(next_recv.peers, next_recv.at + 1) -> drop_first(recvs)
        }
      :: d_step {
          kind != BARRIER && may_next_send && pushes && passed(next_send.peers, reuse_limit) ->
          fill(core_of(next_send.peers))
        }
      :: d_step {
          kind != BARRIER && may_next_send && !pushes && free_here ->
          do
          :: is_old(0) -> drop_first(reads)
          :: else -> break
          od;
          append(reads, next_send.at, next_send.peers);
          fill(me)
        }
      :: d_step {
          kind != BARRIER && may_take && mpb[host].cell[next_recv.at % CELLS] == next_recv.at ->
          assert(size == IN_CELL || (mpb[host].line[first_line(next_recv.at)] == next_recv.at &&
                                     mpb[host].line[last_line(next_recv.at)] == next_recv.at));
          assert(!paced || next_recv.at == first ||
                 mpb[core_of(next_recv.peers)].credit >= next_recv.at - 1); /* Credits::infer */
          drop_first(recvs);
          report_credit()
        }
      :: d_step {
          kind != 0 && mpb[me].line[0] + mpb[me].line[1] != 0 && may_lend ->
          mpb[me].line[0] = 0;
          mpb[me].line[1] = 0
        }
      fi;
      if
      :: kind != 0 && sends.count == 0 && recvs.count == 0 -> d_step { finish() }
      :: else
      fi;
      if
      :: done == calls -> break
      :: done < calls && kind == 0 ->
        if
        :: call[done].begun == 0 -> choose(call[done])
        :: else
        fi;
        d_step { begin(call[done]) }
      :: else
      fi
    }
  od
}

init {
  atomic {
    c_code {
      now.calls = atoi(getenv("CALLS"));
      now.pushes = atoi(getenv("PUSHES"));
      now.fault = atoi(getenv("FAULT"));
    };
    mpb[0].credit = FIRST;
    mpb[1].credit = FIRST;
    mpb[2].credit = FIRST;
    run Core(0);
    run Core(1);
    run Core(2)
  }
}
