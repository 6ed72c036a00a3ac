// The parts of `tilecast bench` that need no chip: ranges, formats, files, and the data check.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/files/files.hpp"
#include "bench/loops/workload.hpp"
#include "bench/results/file_kind.hpp"
#include "bench/results/marks.hpp"
#include "bench/results/printed_figure.hpp"
#include "bench/results/profile.hpp"
#include "bench/results/results.hpp"
#include "bench/results/statistics.hpp"
#include "bench/results/wording.hpp"
#include "bench/sweep/ranges.hpp"
#include "bench/sweep/sweep.hpp"
#include "bench/sweep/worker.hpp"
#include "tests/catch.hpp"

namespace tilecast::bench {
namespace {

using Catch::Contains;
using Numbers = std::vector<std::uint64_t>;

std::string scratch_path(const std::string& name) {
  const char* folder = std::getenv("TEST_TMPDIR");
  return std::string(folder != nullptr ? folder : "/tmp") + '/' + name + std::to_string(getpid());
}

TEST_CASE("a range doubles or steps, and includes its end") {
  CHECK(expand_range("4K", 0, 1U << 20U) == Numbers{4096});
  CHECK(expand_range("2..48", 1, 100) == Numbers{2, 4, 8, 16, 32, 48});
  CHECK(expand_range("0..4", 0, 100) == Numbers{0, 1, 2, 4});
  CHECK(expand_range("2..9:3", 1, 100) == Numbers{2, 5, 8, 9});
  CHECK(expand_range("7..7", 1, 100) == Numbers{7});
  CHECK(expand_range("1..18446744073709551615", 1, UINT64_MAX).size() == 65);
  for (const char* wrong :
       {"", "x", "-1", "0", "101", "8..2", "2..", "..2", "2..8:0", "2..8:", "2:4"}) {
    CHECK_THROWS_AS(expand_range(wrong, 1, 100), std::invalid_argument);
  }
  CHECK_THROWS_WITH(expand_range("1..1G:1", 1, UINT64_MAX), Contains("at most 100000"));
}

TEST_CASE("shards divide the points evenly, and each point falls to one") {
  std::vector<int> owners(100);
  for (const char* text : {"1/3", "2/3", "3/3"}) {
    int held = 0;
    for (std::size_t point = 0; point < owners.size(); ++point) {
      const int holds = Shard::parse(text).holds(point) ? 1 : 0;
      owners[point] += holds;
      held += holds;
    }
    CHECK((held == 33 || held == 34));
  }
  CHECK(owners == std::vector(100, 1));
  for (const char* wrong : {"0/3", "4/3", "1", "1/0", "a/b"}) CHECK_THROWS(Shard::parse(wrong));
}

TEST_CASE("figures are spelled for people") {
  CHECK(spell_bytes(1000) == "1000 B");
  CHECK(spell_bytes(3U << 20U) == "3 MiB");
  CHECK(spell_time(0.0812) == "81.2 ns");
  CHECK(spell_time(999.7) == "1 ms");
  Row row;
  summarize({2, 4, 4, 4, 5, 5, 7, 9}, row);  // The squares about the mean add up to 32.
  CHECK(row.time_us == 5);
  CHECK(row.stddev_us * row.stddev_us == Approx(32.0 / 7));
}

Row awkward_row() {
  Row row{
      .point = {}, .chosen = "tree:k=3", .time_us = 0.1, .cycles = 1ULL << 60U, .bound_us = 0.05};
  row.point.op = "broadcast";
  row.point.algorithm = "recursive-multiplying:a3,a4";
  row.point.chip = "=cmd|\"x\"\n.toml";
  row.point.settings = {{"mpb", "8K"}};
  row.point.cold = true;
  row.figures = {{"op", -1.5}};
  row.breakdown.sites = {{"send at a.c:1", 2}};
  return row;
}

TEST_CASE("results come back from JSON as they went in") {
  const Results results{"1.2.3", {"cpu", 2, "system"}, {awkward_row(), awkward_row()}};
  const Results read = parse_results(to_json(results), "file");
  CHECK(read.rows.at(1).point == awkward_row().point);
  CHECK(read.rows.at(1).time_us == 0.1);
  CHECK(to_json(read) == to_json(results));
}

TEST_CASE("a file that holds no results is refused, with its name and the cause") {
  const auto with_row = [](const std::string& fields) {
    return R"({"format":1,"results":[{"op":"put","algorithm":"auto",)" + fields + "}]}";
  };
  CHECK(parse_results(with_row(R"("cores":2,"bytes":8,"time_us":1,"new":0)"), "a").rows.size() ==
        1);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"format":1,"results":[)", "cut short"},
           {R"({"format":2,"results":[]})", "format 2"},
           {"[]", "format"},
           {R"({"a":)" + std::string(100000, '['), "too deeply"},
           {with_row(R"("cores":2,"bytes":8)"), "time_us"},
           {with_row(R"("cores":-2,"bytes":8,"time_us":1)"), "cores"},
           {with_row(R"("cores":2,"bytes":8,"time_us":"1")"), "time_us"},
       }) {
    CHECK_THROWS_WITH(parse_results(text, "a.json"), Contains("a.json") && Contains(cause));
  }
}

TEST_CASE("a syntax error is told its line, and a bad value its row") {
  const auto [fields, cause] = GENERATE(table<std::string, std::string>({
      {R"("cores":2 "bytes":8)", "line 3, column 48 is not JSON: unexpected string literal"},
      {R"("cores":2,"bytes":8,"time_us":NaN)", "line 3, column 62 is not JSON: invalid literal"},
      {R"("cores":2,"bytes":8,"time_us":1e999)", "line 3, column 66 is not JSON: number overflow"},
      {R"("time_us":n/a)", R"(, near ',"time_us":n/a}')"},
      {"\"chip\":\"s\nc\"", "line 3, column 41 is not JSON: invalid string"},
      {R"("cores":2,"bytes":8,"time_us":1}]} {)", "line 3, column 67 is not JSON"},
      {R"("cores":2,"bytes":8)", R"(row 2 of "results": "time_us" is missing)"},
      {R"("cores":0,"bytes":8,"time_us":1)", R"(row 2 of "results": "cores" must be a whole)"},
      {R"("cores":2,"bytes":0.5,"time_us":1)", "to 18446744073709551615, not 0.5"},
      {R"("cores":2,"bytes":8,"time_us":"1,5")", R"(must be a number from 0 to 1e20, not "1,5")"},
      {R"("cores":2,"bytes":8,"time_us":1,"settings":{"mpb":[]})", R"("mpb" must be text)"},
      {R"("cores":2,"bytes":8,"time_us":1},7,{)", R"(row 3 of "results": it must be an object)"},
  }));
  const std::string start = "\n{\"op\":\"put\",\"algorithm\":\"auto\",";
  const std::string text = R"({"format":1,"results":[)" + start +
                           R"("cores":2.0,"bytes":1e3,"time_us":1,"cycles":null},)" + start;
  CHECK_THROWS_WITH(parse_results(text + fields + "}\n]}", "a.json"), Contains(cause));
  CHECK_THROWS_WITH(parse_results(text, "a.json"), Contains("cut short at line 3"));
  const Row first = parse_results(text + R"("cores":1,"bytes":0,"time_us":0}]})", "").rows.front();
  CHECK((first.point.cores == 2 && first.point.bytes == 1000 && !first.cycles));
}

TEST_CASE("so it is in statistics") {
  const auto [lists, cause] = GENERATE(table<std::string, std::string>({
      {R"("cores":[,])", "line 2, column 10 is not JSON"},
      {R"("cores":[{"x":0,"y":0},{"x":0,"y":2}])",
       R"(row 2 of "cores": "y" must be a whole number from 0 to 1, not 2)"},
      {R"("cores":[],"links":[{"x":0,"y":0,"direction":"up"}])",
       R"(row 1 of "links": "direction" must be east)"},
      {R"("cores":[],"links":[],"controllers":[{"x":0,"y":0,"busy_us":-1}])",
       R"(row 1 of "controllers": "busy_us" must be a number)"},
  }));
  const std::string text = R"({"format":1,"time_us":1,"cycles":1,"chip":"c","columns":3,"rows":2,)"
                           "\n" +
                           lists + '}';
  CHECK(kind_of_file(text) == FileKind::statistics);
  CHECK_THROWS_WITH(parse_statistics(text, "a.json"), Contains(cause));
}

TEST_CASE("marks are filled, and other braces are left alone") {
  CHECK(fill_marks("{{cores}}-{size*2*cores}.{chip}", {3, 5, "{size}"}) == "{3}-30.{size}");
  const std::string own = "{} {3} {cores*} {chip*2} {a} {cores";
  CHECK(fill_marks(own, {}) == own);
  CHECK_FALSE(has_mark(own, cores_mark));
  CHECK(has_mark("n={4*cores}", cores_mark));
}

TEST_CASE("a printed figure is the number next to its text") {
  CHECK(PrintedFigure("time:").find_in("time 1, time = +2.5e-1 s, runtime: 3\r") == 0.25);
  CHECK(PrintedFigure("{} MB/s").find_in("2 cores: -.5 MB/s, 7 MB") == -0.5);
  CHECK(PrintedFigure("L2 norm: {} m").find_in("L2 norm: 4m, L2 norm: 5 s") == 4);
  CHECK(PrintedFigure("L2 norm: {} m").name() == "L2 norm, m");
  for (const char* line :
       {"norm2: 3", "norm: 1,500", "norm: nan", "norm: -inf", "norm: 1e999", "norm"}) {
    CHECK_FALSE(PrintedFigure("norm").find_in(line));
  }
}

TEST_CASE("each breakdown of a profile adds up to the job's time") {
  const std::string text = R"({"format":1,"chip":"native","cores":2,"elapsed_us":51,"time_us":100,
      "computing_us":70,"waiting_us":30,"sites":[
      {"call":"send","file":"a/x.c","line":1,"time_us":10},
      {"call":"send","file":"b/x.c","line":1,"time_us":8},
      {"call":"recv","file":"a/y.c","line":2,"time_us":7},
      {"call":"barrier","file":"","line":0,"time_us":5}],"regions":[
      {"name":"outer","computing_us":50,"waiting_us":30,"self_us":60,"max_us":41},
      {"name":"inner","waiting_us":20,"self_us":20,"max_us":15}]})";
  REQUIRE(kind_of_file(text) == FileKind::profile);
  const Breakdown parts = breakdown_of(parse_profile(text, "a.json"), "outer");
  CHECK(parts.activities == Amounts{{"computing", 50}, {"waiting", 30}});
  CHECK(parts.regions == Amounts{{"outer", 60}, {"inner", 20}, {outside_regions, 20}});
  CHECK(parts.sites == Amounts{{"send at a/x.c:1", 10},
                               {"send at b/x.c:1", 8},
                               {"recv at y.c:2", 7},
                               {"barrier", 5},
                               {outside_calls, 70}});

  Breakdown many;
  for (int time = 1; time <= 36; ++time) many.sites[std::to_string(time)] = time;
  keep_longest(many);
  CHECK(many.sites.size() == 33);
  CHECK(many.sites[other_parts] == 1 + 2 + 3 + 4);
}

TEST_CASE("a file of another kind is told what it is") {
  // What follows the trace's first key is no JSON, and is never looked at.
  CHECK_THROWS_WITH(parse_results(R"({"format":1,"traceEvents":?)", ""), Contains("is a trace"));
  CHECK_THROWS_WITH(parse_results(to_csv({awkward_row()}), ""), Contains("is CSV"));
  CHECK_THROWS_WITH(parse_results(std::string("{\0}\0", 4), ""), Contains("UTF-16"));
  CHECK_THROWS_WITH(parse_results("", ""), Contains("is empty"));
  CHECK_THROWS_WITH(parse_results(R"({"name":"x"})", ""), Contains("not from 'tilecast bench'"));
}

TEST_CASE("in CSV and in a table, text stays text") {
  const std::string csv = to_csv({awkward_row()});
  CHECK(csv.starts_with("op,algorithm,cores,bytes,time_us,stddev_us,cycles,bound_us,"));
  CHECK_THAT(csv, Contains("\nbroadcast,\"recursive-multiplying:a3,a4\",1,0,0.1,0,"));
  CHECK_THAT(csv, Contains(",\"'=cmd|\"\"x\"\"\n.toml\",mpb=8K,"));
  CHECK(align_columns({{"name", "n"}, {"\033µ", "10"}}) == "name   n\n?µ    10\n");
  const std::string huge(1000, 'x');
  CHECK(align_columns({{"a", "b"}, {huge, "c"}}) == "a  b\n" + huge + "  c\n");
}

TEST_CASE("a write that fails leaves the earlier file intact") {
  const std::string path = scratch_path("full");
  const std::string link = scratch_path("link");
  REQUIRE(symlink(path.c_str(), link.c_str()) == 0);
  base::replace_file(link, "earlier");

  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  CHECK_THROWS_WITH(base::replace_file(link, std::string(200, 'x')), Contains(link));
  setrlimit(RLIMIT_FSIZE, &before);

  CHECK(base::read_file(path) == "earlier");
  CHECK_THROWS_WITH(base::replace_file("/dev/full", "x"), Contains("No space"));
  CHECK_THROWS_AS(base::require_writable(path + "/below"), std::invalid_argument);
}

std::vector<Task> tasks_on(int most_cores, const std::string& setup) {
  std::vector<Task> tasks(static_cast<std::size_t>(most_cores), Task{awkward_row().point, setup});
  for (Task& task : tasks) task.point.cores = most_cores--;
  return tasks;
}

std::vector<double> times_of(const SweepOutcome& outcome) {
  std::vector<double> times;
  for (const Row& row : outcome.results.rows) times.push_back(row.time_us);
  return times;
}

TEST_CASE("a sweep outlives a point that fails, and resumes with what is missing or stale") {
  const SweepOptions options{.output = scratch_path("sweep"), .jobs = 3};
  const auto taking = [](double time) {
    return [time](const Point& point) { return Row{.point = point, .time_us = time}; };
  };
  const SweepOutcome first = run_sweep(tasks_on(4, "old"), options, [&](const Point& point) {
    if (point.cores == 2) raise(SIGKILL);
    if (point.cores == 3) throw Inapplicable("not here");
    return taking(1)(point);
  });
  CHECK(first.status == 1);
  CHECK(times_of(first) == std::vector<double>{1, 1});

  const SweepOutcome second = run_sweep(tasks_on(4, "old"), options, taking(2));
  CHECK(second.status == 0);
  CHECK(times_of(second) == std::vector<double>{1, 2, 2, 1});

  CHECK(times_of(run_sweep(tasks_on(2, "new"), options, taking(3))) == std::vector<double>{3, 3});
  CHECK(parse_results(base::read_file(options.output), "").rows.size() == 4);

  base::replace_file(options.output, "a thesis");
  CHECK_THROWS_AS(run_sweep(tasks_on(1, ""), options, taking(4)), std::invalid_argument);
  CHECK(base::read_file(options.output) == "a thesis");
}

/// Does the operation serially, by its definition, on buffers of int64.
void perform(TimedOp op, std::vector<Workload>& cores, int root) {
  const int size = static_cast<int>(cores.size());
  std::vector<std::vector<std::vector<std::int64_t>>> before;  // By rank, and then by block.
  for (const Workload& core : cores) {
    auto& blocks = before.emplace_back();
    for (int block = 0; block < (collectives::has_blocks(op.collective) ? size : 1); ++block) {
      const auto words = elements_of<std::int64_t>(core.block(block));
      blocks.emplace_back(words.begin(), words.end());
    }
  }
  // Rank `to` gets, in its block `target`, the sum of block `source` of ranks `first` to `last`.
  const auto deliver = [&](int to, int target, int source, int first, int last) {
    const auto out = elements_of<std::int64_t>(cores[to].block(target));
    for (std::size_t at = 0; at < out.size(); ++at) {
      out[at] = 0;
      for (int from = first; from <= last; ++from) out[at] += before[from][source].at(at);
    }
  };
  for (int to = 0; to < size; ++to) {
    using enum Op;
    if (op == broadcast || op == PairOp::pingpong) deliver(to, 0, 0, root, root);
    if (op == allreduce || (op == reduce && to == root)) deliver(to, 0, 0, 0, size - 1);
    if (op == scan) deliver(to, 0, 0, 0, to);
    if (op == scatter || op == scatterv) deliver(to, to, to, root, root);
    if (op == reduce_scatter) deliver(to, to, to, 0, size - 1);
    for (int from = 0; from < size; ++from) {
      const bool gathers = (op == gather || op == gatherv) && to == root;
      if (gathers || op == allgather || op == allgatherv) deliver(to, from, from, from, from);
      if (op == alltoall || op.collective == alltoallv) deliver(to, from, to, from, from);
    }
  }
}

TEST_CASE("the data check passes a right call, and catches a missing one or one wrong byte") {
  const TimedOp op =
      GENERATE(filter([](TimedOp one) { return !is_one_sided(one) && one != Op::barrier; },
                      from_range(timed_ops())));
  CAPTURE(name_of(op));
  std::vector<Workload> cores;
  for (int rank = 0; rank < 3; ++rank) {
    const std::span all = cores.emplace_back(Cell{op, 64, Element::int64}, rank, 3).all();
    std::memset(all.data(), 0, all.size());
  }
  const auto check_all = [&](Round round, Coverage coverage) {
    for (const Workload& core : cores) core.check(round, coverage);
  };
  for (const Round round : {Round{0, 0}, Round{1, 1}, Round{2, 1}}) {
    for (const Workload& core : cores) core.prepare(round, Coverage::whole);
    CHECK_THROWS(check_all(round, Coverage::first_word));
    perform(op, cores, round.root);
    CHECK_NOTHROW(check_all(round, Coverage::whole));
  }
  cores[1].block(collectives::has_blocks(op.collective) ? 1 : 0).back() ^= std::byte{1};
  CHECK_THROWS_WITH(check_all({2, 1}, Coverage::whole), Contains("wrong data on core 1"));
}

}  // namespace
}  // namespace tilecast::bench
