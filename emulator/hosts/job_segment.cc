// The layout of an emulated job's segment. A change to it needs a new `hosted::protocol_version`.
#include "emulator/hosts/job_segment.hpp"

#include <cstdint>
#include <new>

namespace tilecast::emulator {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t searches_bytes = 32 * page_bytes;

/// Calls `visit` with each list in the statistics, in the order in which they are stored.
template <class Record, class Visit>
void for_each_list(Record& statistics, Visit visit) {
  visit(statistics.cores);
  visit(statistics.engines);
  visit(statistics.remote_bytes);
  visit(statistics.links);
  visit(statistics.mpbs);
  visit(statistics.controllers);
}

}  // namespace

struct JobSegment::Header {
  PortConfig config;
  Conditions conditions;
  Heartbeat heartbeat;

  // Offsets in the segment. The two texts end with a null.
  std::size_t chip_file = 0;
  std::size_t trace = 0;
  std::size_t tiles = 0;
  std::size_t controllers = 0;
  std::size_t dead_links = 0;
  std::size_t detour_entries = 0;
  std::size_t detour_segments = 0;
  std::size_t statuses = 0;
  std::size_t searches = 0;
  std::size_t mpbs = 0;
  std::size_t buffers = 0;  ///< For each core: a `Handoff`, then a command buffer.
  std::size_t buffer_bytes = 0;

  // The statistics. Their lists are in the segment's on-demand memory, each after its length.
  Picoseconds time = 0;
  std::uint64_t cycles = 0;
  std::size_t list_bytes = 0;
};

JobSegment JobSegment::create(const Job& job, bool observed, bool one_process) {
  const std::vector<Tile>& tiles = job.floorplan.tiles();
  const std::vector<Tile>& controllers = job.floorplan.description().memory.controllers;
  const std::size_t mpb_bytes = job.floorplan.description().mpb;
  const std::size_t processes = one_process ? 0 : tiles.size();
  const std::string chip_file = print_chip(job.floorplan.description());

  std::size_t end = sizeof(Header);
  const auto allocate = [&end](std::size_t bytes) {
    end = base::round_up(end, page_bytes) + bytes;
    return end - bytes;
  };
  const std::size_t buffer_bytes =
      mpb_stride(base::round_up(sizeof(Handoff) + CommandBuffer::bytes_for(mpb_bytes), 64));
  const std::size_t chip_at = allocate(chip_file.size() + 1);
  const std::size_t trace_at = allocate(job.trace.size() + 1);
  const std::size_t tiles_at = allocate(tiles.size() * sizeof(Tile));
  const std::size_t controllers_at = allocate(controllers.size() * sizeof(Tile));
  const mpb::Detours detours = job.floorplan.chip().topology.detours;
  const std::size_t dead_links_at = allocate(detours.dead_links.size_bytes());
  const std::size_t entries_at = allocate(detours.entries.size_bytes());
  const std::size_t segments_at = allocate(detours.segments.size_bytes());
  const std::size_t statuses_at = allocate(tiles.size() * sizeof(CoreStatus));
  const std::size_t searches_at = allocate(one_process ? 0 : searches_bytes);
  const std::size_t mpbs_at = allocate(processes * mpb_stride(mpb_bytes));
  const std::size_t buffers_at = allocate(processes * buffer_bytes);

  JobSegment segment(base::Segment::create(end));
  new (segment.at<Header>(0)) Header{.config = port_config_of(job, observed),
                                     .conditions = job.conditions,
                                     .heartbeat = {},
                                     .chip_file = chip_at,
                                     .trace = trace_at,
                                     .tiles = tiles_at,
                                     .controllers = controllers_at,
                                     .dead_links = dead_links_at,
                                     .detour_entries = entries_at,
                                     .detour_segments = segments_at,
                                     .statuses = statuses_at,
                                     .searches = searches_at,
                                     .mpbs = mpbs_at,
                                     .buffers = buffers_at,
                                     .buffer_bytes = buffer_bytes};
  chip_file.copy(segment.at<char>(chip_at), chip_file.size());
  job.trace.copy(segment.at<char>(trace_at), job.trace.size());
  std::uninitialized_copy(tiles.begin(), tiles.end(), segment.at<Tile>(tiles_at));
  std::uninitialized_copy(controllers.begin(), controllers.end(), segment.at<Tile>(controllers_at));
  const auto store = [&segment]<class T>(std::span<const T> table, std::size_t offset) {
    std::uninitialized_copy(table.begin(), table.end(), segment.at<T>(offset));
  };
  store(detours.dead_links, dead_links_at);
  store(detours.entries, entries_at);
  store(detours.segments, segments_at);
  std::uninitialized_default_construct_n(segment.at<CoreStatus>(statuses_at), tiles.size());
  return segment;
}

JobSegment JobSegment::adopt(int descriptor) {
  return JobSegment(base::Segment::adopt(descriptor));
}

JobSegment::Header& JobSegment::header() const { return *at<Header>(0); }

PortConfig JobSegment::port_config() const {
  PortConfig config = header().config;
  config.chip.tiles = {at<Tile>(header().tiles), static_cast<std::size_t>(config.chip.cores)};
  config.chip.controllers = {at<Tile>(header().controllers), config.chip.controllers.size()};
  auto& [dead_links, entries, segments] = config.chip.topology.detours;
  dead_links = {at<mpb::Segment>(header().dead_links), dead_links.size()};
  entries = {at<mpb::Detours::Entry>(header().detour_entries), entries.size()};
  segments = {at<mpb::Segment>(header().detour_segments), segments.size()};
  return config;
}

StatusView JobSegment::status_view() const {
  return {&header().heartbeat, at<CoreStatus>(header().statuses)};
}

Handoff& JobSegment::handoff(int core) const {
  return *at<Handoff>(header().buffers + static_cast<std::size_t>(core) * header().buffer_bytes);
}

CommandBuffer JobSegment::command_buffer(int core) const {
  return CommandBuffer(reinterpret_cast<std::byte*>(&handoff(core) + 1));
}

std::byte* JobSegment::mpb(int core) const {
  return at<std::byte>(header().mpbs +
                       static_cast<std::size_t>(core) * mpb_stride(header().config.chip.mpb_bytes));
}

std::span<std::byte> JobSegment::searches() const {
  return {at<std::byte>(header().searches), searches_bytes};
}

Job JobSegment::job() const {
  const std::span<const Tile> tiles = port_config().chip.tiles;
  return {Floorplan(parse_chip(at<char>(header().chip_file), "the launcher's chip"), 0,
                    {tiles.begin(), tiles.end()}),
          header().conditions, at<char>(header().trace)};
}

void JobSegment::store_statistics(const Statistics& statistics) const {
  std::vector<std::byte> lists;
  const auto append = [&lists](std::span<const std::byte> bytes) {
    lists.insert(lists.end(), bytes.begin(), bytes.end());
  };
  for_each_list(statistics, [&append](const auto& list) {
    const std::size_t length = list.size();
    append(std::as_bytes(std::span(&length, 1)));
    append(std::as_bytes(std::span(list)));
  });
  std::byte* const target = segment_.extension(lists.size());
  if (target == nullptr) {
    throw std::runtime_error("no shared memory is left for " + std::to_string(lists.size()) +
                             " bytes of statistics");
  }
  std::copy(lists.begin(), lists.end(), target);
  header().time = statistics.time;
  header().cycles = statistics.cycles;
  header().list_bytes = lists.size();
}

std::optional<Statistics> JobSegment::statistics() const {
  const std::byte* next =
      header().list_bytes == 0 ? nullptr : segment_.extension(header().list_bytes);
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
