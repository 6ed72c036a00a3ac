/* The cells, slots and progress lines of collectives/{channel,progress,engine}.hpp, on 3 cores.
 *
 * The cores make CALLS collectives back to back, of any kind, root and size. A berth that is reused
 * too early fails the reader's assertion, or hides its flag and so ends in a deadlock.
 *
 * A take, the progress that follows it and the start of the next call are one step here. That is
 * the earliest that a writer could hear of them, and the engine publishes before every wait.
 *
 * The environment gives CALLS, PUSHES and FAULT, so that one build of the verifier serves all. */

#define CORES 3
#define CELLS 2
#define LINES 2     /* Cut into two narrow slots, or one wide one. */
#define FIRST CELLS /* So that no horizon is negative, and no position matches a fresh cell. */
#define MOST_CALLS 5
#define MOST_POSTS 3

/* Each takes one rule away. */
#define NO_WAIT_FOR_CELL 1
#define NO_WAIT_FOR_SLOT 2
#define NO_WAIT_AFTER_CUT 3
#define FLOOR_AFTER_ANY_CALL 4
#define FLOOR_AT_THE_END 5
#define NO_PROGRESS_AT_THE_START 6
#define FALLING_LANES 7

mtype = { BARRIER, BROADCAST, CHAIN, SCATTER, GATHER, ALLTOALL, IN_CELL, NARROW, WIDE };

typedef Call { mtype kind; mtype size; byte root; byte begun };
typedef Mpb { byte progress; byte cell[CELLS]; byte line[LINES] };
typedef Transfer { byte at; byte peers }; /* A position, and a set of cores. */
typedef Queue { byte count; Transfer item[MOST_POSTS] };

byte calls;
bool pushes;
byte fault;
Call call[MOST_CALLS];
Mpb mpb[CORES];

#define offer sends.item[0]
#define take takes.item[0]
#define after(core, places) (((core) + (places)) % CORES)
#define only(core) (1 << (core))
#define core_of(set) ((set) >> 1)

/* Progress::passed */
#define lags(core, set, position) (((set) & only(core)) && mpb[core].progress < (position))
#define passed(set, position) \
  (floor >= (position) || !(lags(0, set, position) || lags(1, set, position) || lags(2, set, position)))

/* Channel::horizon */
#define last_round(position) ((position) - slots + 1)
#define slot_horizon(position) \
  (last_round(position) >= cut_at || fault == NO_WAIT_AFTER_CUT -> last_round(position) : cut_at)
#define cell_horizon(position) (fault == NO_WAIT_FOR_CELL -> 0 : (position) - CELLS + 1)
#define horizon \
  (size == IN_CELL || fault == NO_WAIT_FOR_SLOT -> cell_horizon(offer.at) : slot_horizon(offer.at))

/* Channel::berth: a slot's first and last line. */
#define first_line(position) (((position) - cut_at) % slots)
#define last_line(position) (first_line(position) + LINES / slots - 1)

/* Channel::retire, which stops at the first post that is not below the horizon. */
#define is_old(n) (n < posts.count && posts.item[n].at < horizon)
#define retires(n, rest) (!is_old(n) || (passed(posts.item[n].peers, posts.item[n].at + 1) && rest))
#define free_here retires(0, retires(1, retires(2, true)))

/* Walk: only an alltoall has sends whose data is final before they are due. */
#define offer_is_due (sends.count > 0 && (takes.count == 0 || offer.at <= take.at))
#define may_offer (offer_is_due || (sends.count > 0 && kind == ALLTOALL))
#define may_take (takes.count > 0 && !offer_is_due)
#define host (pushes -> me : core_of(take.peers))

inline append(queue, position, set) {
  queue.item[queue.count].at = position;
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

inline transfer(position, from, to) {
  if
  :: me == from -> append(sends, position, to)
  :: only(me) & (to) -> append(takes, position, only(from))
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
  :: !pushes -> it.kind = SCATTER /* Pushed, it takes the berths of a broadcast. */
  fi;
  if
  :: it.size = IN_CELL
  :: it.kind != BARRIER -> it.size = NARROW
  :: it.kind != BARRIER && it.kind != SCATTER -> it.size = WIDE /* One slot admits one lane. */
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
  :: kind == ALLTOALL || kind == BARRIER ->
    append(sends, first, only(after(me, 1)));
    append(takes, first, only(after(me, 2)));
    append(sends, first + 1, only(after(me, 2)));
    append(takes, first + 1, only(after(me, 1)))
  fi
}

/* Channel::reserve */
inline reserve() {
  first = next;
  next = next + (kind == BROADCAST -> 1 : 2);
  if
  :: size != IN_CELL && slots != (size == WIDE -> 1 : 2) ->
    slots = (size == WIDE -> 1 : 2);
    cut_at = slots_used_until
  :: else
  fi;
  slots_used_until = (size == IN_CELL -> slots_used_until : next)
}

inline report_progress() { mpb[me].progress = (takes.count > 0 -> take.at : next) }

/* Engine::begin_segment. The last core forgets the call, so that histories can merge. */
inline begin(it) {
  kind = it.kind;
  size = it.size;
  hears_from_all = kind == BARRIER || kind == ALLTOALL || (kind == GATHER && me == it.root);
  reserve();
  list_transfers(it.root);
  if
  :: pushes && kind != BARRIER && fault != NO_PROGRESS_AT_THE_START -> report_progress()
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
    mpb[core].line[first_line(offer.at)] = offer.at;
    mpb[core].line[last_line(offer.at)] = offer.at
  :: else
  fi;
  mpb[core].cell[offer.at % CELLS] = offer.at;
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
  hears_from_all = false;
  done++
}

proctype Core(byte me) {
  byte next = FIRST, floor = FIRST, cut_at = FIRST, slots_used_until = FIRST;
  byte done, first, slots, i;
  mtype kind, size;
  bool hears_from_all;
  Queue sends, takes, posts;

  do
  :: atomic {
      if
      :: kind == 0 && done < calls
      /* A signal is a write of the sender's progress line. */
      :: d_step {
          kind == BARRIER && offer_is_due ->
          mpb[me].progress = offer.at + 1;
          drop_first(sends)
        }
      :: d_step {
          kind == BARRIER && may_take && passed(take.peers, take.at + 1) -> drop_first(takes)
        }
      :: d_step {
          kind != BARRIER && may_offer && pushes && passed(offer.peers, horizon) ->
          fill(core_of(offer.peers))
        }
      :: d_step {
          kind != BARRIER && may_offer && !pushes && free_here ->
          do
          :: is_old(0) -> drop_first(posts)
          :: else -> break
          od;
          append(posts, offer.at, offer.peers);
          fill(me)
        }
      :: d_step {
          kind != BARRIER && may_take && mpb[host].cell[take.at % CELLS] == take.at ->
          assert(size == IN_CELL || (mpb[host].line[first_line(take.at)] == take.at &&
                                     mpb[host].line[last_line(take.at)] == take.at));
          drop_first(takes);
          report_progress()
        }
      fi;
      if
      :: kind != 0 && sends.count == 0 && takes.count == 0 -> d_step { finish() }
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
    mpb[0].progress = FIRST;
    mpb[1].progress = FIRST;
    mpb[2].progress = FIRST;
    run Core(0);
    run Core(1);
    run Core(2)
  }
}
