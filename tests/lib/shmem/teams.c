/* Teams and contexts. */
#include "tests/lib/shmem/cases.h"

static shmem_team_t world = SHMEM_TEAM_WORLD;

/* Of the members' numbers in the world. */
static int sum_over(shmem_team_t team) {
  static int sum;
  sum = me;
  EXPECT(shmem_int_sum_reduce(team, &sum, &sum, 1) == 0);
  return sum;
}

static void test_invalid(void) {
  shmem_team_t team = world, other = world;
  shmem_ctx_t ctx = SHMEM_CTX_DEFAULT;
  shmem_team_config_t config;
  const int wrong[][3] = {{0, 1, 0}, {0, 1, pes + 1}, {-1, 1, 1},       {pes, 1, 1},
                          {0, 0, 2}, {0, -1, 2},      {1, INT32_MAX, 3}};
  for (int at = 0; at < 7; ++at) {
    team = world;
    EXPECT(shmem_team_split_strided(world, wrong[at][0], wrong[at][1], wrong[at][2], NULL, 0,
                                    &team) != 0);
    EXPECT(team == SHMEM_TEAM_INVALID);
  }
  EXPECT(shmem_team_split_strided(team, 0, 1, 1, NULL, 0, &other) != 0 &&
         other == SHMEM_TEAM_INVALID);
  EXPECT(shmem_team_split_2d(world, 0, NULL, 0, &team, NULL, 0, &other) != 0);
  EXPECT(shmem_team_my_pe(team) == -1 && shmem_team_n_pes(team) == -1);
  EXPECT(shmem_team_translate_pe(team, 0, world) == -1 &&
         shmem_team_translate_pe(world, 0, team) == -1);
  EXPECT(shmem_team_translate_pe(world, pes, world) == -1 &&
         shmem_team_get_config(team, 0, &config) != 0);
  EXPECT(shmem_team_create_ctx(team, 0, &ctx) != 0 && ctx == SHMEM_CTX_INVALID);
  EXPECT(shmem_ctx_get_team(ctx, &other) != 0 && other == SHMEM_TEAM_INVALID);
  EXPECT(shmem_ctx_get_team(SHMEM_CTX_DEFAULT, &other) == 0 && other == world);
  shmem_ctx_destroy(ctx);
  shmem_team_destroy(team);
}

static void test_strided(void) {
  static int inbox = -1;
  const int evens = (pes + 1) / 2;
  shmem_team_config_t config = {3};
  shmem_team_t reversed, child, found;
  shmem_ctx_t ctx;
  EXPECT(shmem_team_split_strided(world, 2 * evens - 2, -2, evens, &config, SHMEM_TEAM_NUM_CONTEXTS,
                                  &reversed) == 0);
  EXPECT((reversed != SHMEM_TEAM_INVALID) == (me % 2 == 0));
  if (me % 2 != 0) return;
  const int rank = evens - 1 - me / 2;
  config.num_contexts = 0;
  EXPECT(shmem_team_my_pe(reversed) == rank && shmem_team_n_pes(reversed) == evens);
  EXPECT(shmem_team_get_config(reversed, SHMEM_TEAM_NUM_CONTEXTS, &config) == 0 &&
         config.num_contexts == 3);
  EXPECT(shmem_team_translate_pe(reversed, rank, world) == me &&
         shmem_team_translate_pe(world, 1, reversed) == -1);
  EXPECT(shmem_team_create_ctx(reversed, 0, &ctx) == 0 && shmem_ctx_get_team(ctx, &found) == 0 &&
         found == reversed);
  shmem_p(ctx, &inbox, rank, evens - 1 - rank);
  shmem_ctx_quiet(ctx);
  EXPECT(shmem_sync(reversed) == 0 && inbox == evens - 1 - rank);

  EXPECT(shmem_team_split_strided(reversed, 0, 1, evens, NULL, 0, &child) == 0);
  EXPECT(shmem_team_split_strided(reversed, 0, 0, 1, NULL, 0, &found) == 0);
  EXPECT(shmem_team_n_pes(found) == (rank == 0 ? 1 : -1));
  shmem_team_destroy(reversed);
  EXPECT(shmem_team_get_config(child, SHMEM_TEAM_NUM_CONTEXTS, &config) == 0 &&
         config.num_contexts == 0);
  EXPECT(sum_over(child) == evens * (evens - 1));
}

static void test_grids(void) {
  shmem_team_t rows[40], columns[40];
  for (int at = 0; at < 40; ++at) {
    EXPECT(shmem_team_split_2d(world, at % 20 + 1, NULL, 0, &rows[at], NULL, 0, &columns[at]) == 0);
  }
  for (int at = 0; at < 40; ++at) {
    const int width = at % 20 + 1;
    int row = 0, column = 0;
    for (int pe = 0; pe < pes; ++pe) {
      row += pe / width == me / width ? pe : 0;
      column += pe % width == me % width ? pe : 0;
    }
    EXPECT(shmem_team_my_pe(rows[at]) == me % width && shmem_team_my_pe(columns[at]) == me / width);
    EXPECT(sum_over(rows[at]) == row && sum_over(columns[at]) == column);
    if (at % 3 == 0) shmem_team_destroy(rows[at]);
  }
}

void test_teams(void) {
  test_invalid();
  test_strided();
  test_grids();
  EXPECT(shmem_team_sync(SHMEM_TEAM_SHARED) == 0);
  shmem_sync_all();
}
