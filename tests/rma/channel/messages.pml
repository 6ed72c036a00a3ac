/* The credit rings and handshakes of rma/messages. PART selects one of three, which share no line.
 * The matching of messages is private to a receiver, and is not modelled. */

#define MAILBOXES 0
#define SLOTS 1
#define HINTS 2

/* Each takes one rule away. */
#define NO_WAIT_FOR_CREDIT 1
#define DOORBELL_BEFORE_COUNT 2
#define DOORBELL_REPEATS 3
#define FLAGS_NOT_CLEARED 4
#define RETURNED_EARLY 5
#define PROMISE_AFTER_READING 6
#define PROMISE_IGNORED 7

#define PLACES 2
#define may_write(sequence, credit) (fault == NO_WAIT_FOR_CREDIT || (sequence) < (credit) + PLACES)

byte part, fault;

/* connection.hpp, doorbell.hpp and mailbox_poller.hpp: two senders, and a receiver that wants all.
 * A packet's put is only started, so it may land after its count, and after later packets. */

#define PACKETS 3
typedef Mailbox { byte cell[PLACES]; byte count; byte credit; byte in_flight };
Mailbox box[2];
byte doorbell;

proctype Network(byte me; byte packet) {
  atomic { box[me].in_flight & 1 << packet -> box[me].cell[packet % PLACES] = packet + 1 }
}

proctype Sender(byte me) {
  byte sent;
  do
  :: sent == PACKETS -> break
  :: atomic {
      sent < PACKETS && may_write(sent, box[me].credit) ->
      box[me].in_flight = box[me].in_flight | 1 << sent;
      sent++
    }
    if
    :: fault == DOORBELL_BEFORE_COUNT -> doorbell = 2 * sent + me; box[me].count = sent
    :: else -> box[me].count = sent; doorbell = (fault == DOORBELL_REPEATS -> 1 : 2 * sent) + me
    fi
  od
}

#define next_cell(core) box[core].cell[taken[core] % PLACES]
#define may_take(core) (announced[core] > taken[core] && next_cell(core) > taken[core])

inline take(core) {
  assert(next_cell(core) == taken[core] + 1);
  taken[core]++;
  box[core].credit = taken[core]
}

proctype Receiver() {
  byte seen, announced[2], taken[2];
  do
  :: taken[0] + taken[1] == 2 * PACKETS -> break
  :: d_step { doorbell != seen -> seen = doorbell }
    announced[0] = box[0].count;
    announced[1] = box[1].count
  :: d_step { may_take(0) -> take(0) }
  :: d_step { may_take(1) -> take(1) }
  od
}

/* slot_transfer.hpp: two messages to two cores pass through borrowed slots, and after each the
 * collectives write those lines again. */

#define CHUNKS 4
#define chunk_of(receiver, number) (10 * (receiver) + (number))
byte slot[PLACES], filled, slot_credit, ready_for;

proctype SlotSender() {
  byte to, n;
  for (to : 1 .. 2) {
    slot[0] = chunk_of(to, 0);
    ready_for = to;
    for (n : 1 .. CHUNKS - 1) {
      may_write(n, slot_credit) -> slot[n % PLACES] = chunk_of(to, n);
      filled = n + 1
    }
    slot_credit >= (fault == RETURNED_EARLY -> CHUNKS - PLACES : CHUNKS);
    if
    :: fault != FLAGS_NOT_CLEARED -> slot_credit = 0; filled = 0
    :: else
    fi;
    slot[0] = 0;
    slot[1] = 0
  }
}

proctype SlotReceiver(byte me) {
  byte n;
  ready_for >= me;
  for (n : 0 .. CHUNKS - 1) {
    n == 0 || filled > n;
    assert(slot[n % PLACES] == chunk_of(me, n));
    if
    :: n + PLACES < CHUNKS || n + 1 == CHUNKS -> slot_credit = n + 1
    :: else
    fi
  }
}

/* ready_receives.hpp: a sender wants to use a hint while its receiver cancels the receive. */

bool revoked, promised, ready_to_send, followed, cancelled;

proctype HintedSender() {
  bool valid;
  ready_to_send = true;
  if
  :: fault == PROMISE_AFTER_READING -> valid = !revoked; promised = true
  :: else -> promised = true; valid = !revoked
  fi;
  assert(!valid || !cancelled); /* The put lands. */
  followed = true
}

proctype Canceller() {
  bool matched;
  revoked = true;
  if
  :: promised && fault != PROMISE_IGNORED -> followed; matched = ready_to_send
  :: else
  fi;
  cancelled = !matched
}

init {
  byte n;
  atomic {
    c_code {
      now.part = atoi(getenv("PART"));
      now.fault = atoi(getenv("FAULT"));
    };
    if
    :: part == MAILBOXES ->
      for (n : 0 .. 2 * PACKETS - 1) { run Network(n % 2, n / 2) }
      run Sender(0); run Sender(1); run Receiver()
    :: part == SLOTS -> run SlotSender(); run SlotReceiver(1); run SlotReceiver(2)
    :: part == HINTS -> run HintedSender(); run Canceller()
    fi
  }
}
