// The layout of an emulated job's segment. A change to it needs a new `hosted::protocol_version`.
#include "emulator/hosts/job_segment.hpp"

#include <new>

namespace tilecast::emulator {
namespace {

constexpr std::size_t page_bytes = 4096;

/// Calls `visit` with each list in the statistics, in the order in which they are stored.
template <class Record, class Visit>
void for_each_list(Record& statistics, Visit visit) {
  visit(statistics.cores);
  visit(statistics.engines);
  visit(statistics.links);
  visit(statistics.mpbs);
  visit(statistics.controllers);
}

}  // namespace

struct JobSegment::Header {
  PortConfig terms;
  Conditions conditions;
  Pulse pulse;

  // Offsets in the segment. The two texts end with a null.
  std::size_t chip_file = 0;
  std::size_t trace = 0;
  std::size_t tiles = 0;
  std::size_t controllers = 0;
  std::size_t whereabouts = 0;
  std::size_t mpbs = 0;
  std::size_t seats = 0;  ///< Each is a door, and then a mailbox.
  std::size_t seat_bytes = 0;

  // The statistics. Their lists are in the annex, each after its length.
  Picoseconds time = 0;
  std::uint64_t cycles = 0;
  std::size_t list_bytes = 0;
};

JobSegment JobSegment::create(const Job& job, bool observed, bool one_process) {
  const std::vector<Tile>& tiles = job.layout.tiles();
  const std::vector<Tile>& controllers = job.layout.description().memory.controllers;
  const std::size_t mpb_bytes = job.layout.description().mpb;
  const std::size_t processes = one_process ? 0 : tiles.size();
  const std::string chip_file = print_chip(job.layout.description());

  std::size_t end = sizeof(Header);
  const auto take = [&end](std::size_t bytes) {
    end = base::round_up(end, page_bytes) + bytes;
    return end - bytes;
  };
  const std::size_t seat_bytes =
      base::round_up(sizeof(Handoff) + CommandBuffer::bytes_for(mpb_bytes), page_bytes);
  const std::size_t chip_at = take(chip_file.size() + 1);
  const std::size_t trace_at = take(job.trace.size() + 1);
  const std::size_t tiles_at = take(tiles.size() * sizeof(Tile));
  const std::size_t controllers_at = take(controllers.size() * sizeof(Tile));
  const std::size_t whereabouts_at = take(tiles.size() * sizeof(Whereabouts));
  const std::size_t mpbs_at = take(processes * mpb_bytes);
  const std::size_t seats_at = take(processes * seat_bytes);

  JobSegment segment(base::Segment::create(end));
  new (segment.at<Header>(0)) Header{.terms = port_config_of(job, observed),
                                     .conditions = job.conditions,
                                     .pulse = {},
                                     .chip_file = chip_at,
                                     .trace = trace_at,
                                     .tiles = tiles_at,
                                     .controllers = controllers_at,
                                     .whereabouts = whereabouts_at,
                                     .mpbs = mpbs_at,
                                     .seats = seats_at,
                                     .seat_bytes = seat_bytes};
  chip_file.copy(segment.at<char>(chip_at), chip_file.size());
  job.trace.copy(segment.at<char>(trace_at), job.trace.size());
  std::uninitialized_copy(tiles.begin(), tiles.end(), segment.at<Tile>(tiles_at));
  std::uninitialized_copy(controllers.begin(), controllers.end(), segment.at<Tile>(controllers_at));
  std::uninitialized_default_construct_n(segment.at<Whereabouts>(whereabouts_at), tiles.size());
  return segment;
}

JobSegment JobSegment::adopt(int descriptor) {
  return JobSegment(base::Segment::adopt(descriptor));
}

JobSegment::Header& JobSegment::header() const { return *at<Header>(0); }

PortConfig JobSegment::terms() const {
  PortConfig terms = header().terms;
  terms.chip.tiles = {at<Tile>(header().tiles), static_cast<std::size_t>(terms.chip.cores)};
  terms.chip.controllers = {at<Tile>(header().controllers), terms.chip.controllers.size()};
  return terms;
}

Window JobSegment::window() const {
  return {&header().pulse, at<Whereabouts>(header().whereabouts)};
}

Handoff& JobSegment::handoff(int core) const {
  return *at<Handoff>(header().seats + static_cast<std::size_t>(core) * header().seat_bytes);
}

CommandBuffer JobSegment::mailbox(int core) const {
  return CommandBuffer(reinterpret_cast<std::byte*>(&handoff(core) + 1));
}

std::byte* JobSegment::mpb(int core) const {
  return at<std::byte>(header().mpbs +
                       static_cast<std::size_t>(core) * header().terms.chip.mpb_bytes);
}

Job JobSegment::job() const {
  const std::span<const Tile> tiles = terms().chip.tiles;
  return {Floorplan(parse_chip(at<char>(header().chip_file), "the launcher's chip"), 0,
                    {tiles.begin(), tiles.end()}),
          header().conditions, at<char>(header().trace)};
}

void JobSegment::report(const Statistics& statistics) const {
  std::vector<std::byte> lists;
  const auto append = [&lists](std::span<const std::byte> bytes) {
    lists.insert(lists.end(), bytes.begin(), bytes.end());
  };
  for_each_list(statistics, [&append](const auto& list) {
    const std::size_t length = list.size();
    append(std::as_bytes(std::span(&length, 1)));
    append(std::as_bytes(std::span(list)));
  });
  std::byte* const annex = segment_.annex(lists.size());
  if (annex == nullptr) {
    throw std::runtime_error("no shared memory is left for " + std::to_string(lists.size()) +
                             " bytes of statistics");
  }
  std::copy(lists.begin(), lists.end(), annex);
  header().time = statistics.time;
  header().cycles = statistics.cycles;
  header().list_bytes = lists.size();
}

std::optional<Statistics> JobSegment::statistics() const {
  const std::byte* next = header().list_bytes == 0 ? nullptr : segment_.annex(header().list_bytes);
  if (next == nullptr) return std::nullopt;
  Statistics statistics;
  statistics.time = header().time;
  statistics.cycles = header().cycles;
  for_each_list(statistics, [&next](auto& list) {
    list.resize(load<std::size_t>(next));
    next += sizeof(std::size_t);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(list));
    std::copy_n(next, bytes.size(), bytes.begin());
    next += bytes.size();
  });
  return statistics;
}

}  // namespace tilecast::emulator
