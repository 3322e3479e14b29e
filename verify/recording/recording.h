// What a run of the original program leaves for `cuport verify`, as data.
//
// A recording is a Header, any number of Launches, and an End. Each launch stands alone: it holds
// all the memory that it can reach, so it can be replayed without those before it.
//
// Addresses, texture handles and names are the reference's own. Relocating them is the replayer's
// job, and verify/names/ finds the translated kernels and variables. Nothing here knows CUDA's API.
#pragma once

#include "verify/recording/contents.h"

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

namespace cuport::recording {

enum class ReferenceKind : std::uint8_t { None, Cpu, Cuda }; // None: no recorder ever spoke.

struct Reference {
  ReferenceKind kind = ReferenceKind::None;
  std::string name;   // For people: "CUDA 13.0".
  std::string device; // "NVIDIA H100 80GB HBM3".

  bool operator==(const Reference&) const = default;
};

struct Header {
  Reference reference;
  std::vector<std::string> command; // The original program and its arguments.
  std::vector<std::string> modules; // The translation, each as module::serialize gives it.

  bool operator==(const Header&) const = default;
};

// Other is work that is counted but never recorded, such as a graph.
enum class CalleeKind : std::uint8_t { Kernel, Blas, Other };

// What is launched or called. One object stands for it throughout a recording.
struct Callee {
  CalleeKind kind = CalleeKind::Kernel;
  std::string symbol; // As the reference's compiler mangled it, or "cublasSgemm_v2".
  // These two tell apart static kernels of one name. Either is empty where it is not known.
  std::string file;                    // The source that was compiled, not a header of it.
  std::vector<std::string> neighbours; // The symbols of all kernels in that source.
  // The translation, as in Header, if the program has loaded its module while it ran.
  std::string module;

  bool operator==(const Callee&) const = default;
};

using CalleePointer = std::shared_ptr<const Callee>;

enum class MemoryKind : std::uint8_t {
  Device,
  Managed,
  Pinned,   // Host memory that kernels can reach: pinned, mapped or registered.
  Variable, // __device__, __constant__ or __managed__.
  Array,    // A cudaArray. Its address is only a name for it, and its rows have no gaps.
  Host,     // A scalar that a cuBLAS routine reads from or writes to ordinary host memory.
};

// A cudaChannelFormatDesc.
struct TexelFormat {
  std::array<std::uint8_t, 4> bits = {};
  std::uint8_t kind = 0; // A cudaChannelFormatKind.

  unsigned bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  bool operator==(const TexelFormat&) const = default;
};

// The arguments of cudaMalloc3DArray.
struct ArrayShape {
  TexelFormat format;
  std::uint64_t width = 0, height = 0, depth = 0; // 0 for an axis that does not exist.
  std::uint32_t flags = 0;

  bool operator==(const ArrayShape&) const = default;
};

struct Allocation {
  MemoryKind kind = MemoryKind::Device;
  std::uint64_t address = 0; // As kernels see it.
  std::uint64_t size = 0;
  std::string symbol; // Of a Variable.
  std::string file;   // The source that defines a Variable, if known.
  ArrayShape shape;   // Of an Array.

  bool operator==(const Allocation&) const = default;
};

// What was changed when the reference ran a launch again from the same state.
enum class Variation : std::uint8_t {
  Repeat,      // Nothing: the hardware chose the order.
  ThreadOrder, // Blocks and threads took their turns in another order.
  Poison,      // Shared and local memory held other values to begin with.
  Rounding,    // Floating point was rounded in another way that CUDA allows.
};

// What a run of a kernel printed. The CPU reference has a text for each call of printf, and real
// CUDA one for them all.
struct Printed {
  Variation variation = Variation::Repeat;
  std::vector<std::string> texts;

  bool operator==(const Printed&) const = default;
};

struct Rerun {
  Variation variation = Variation::Repeat;
  std::string description; // For people: "with blocks and threads in reverse order".

  bool operator==(const Rerun&) const = default;
};

enum class MarkKind : std::uint8_t {
  OrderDependent, // What the bytes end as depends on the order of threads.
  Undefined,      // They come from memory that nobody wrote.
  Atomic,         // Atomic operations wrote them, which alone need not make order matter.
};

// What the reference knows of some bytes, beside what reruns show.
struct Mark {
  MarkKind kind = MarkKind::OrderDependent;
  std::uint64_t offset = 0, size = 0;

  bool operator==(const Mark&) const = default;
};

// A whole allocation. Every Contents has its size.
struct Region {
  Allocation allocation;
  Contents before, after;
  // What each of Launch::reruns left. Where keeping that would take too much memory, a chunk is
  // that of `after`, and marks cover the words that differed.
  std::vector<Contents> reruns;
  std::vector<Mark> marks;

  bool operator==(const Region&) const = default;
};

enum class ResourceKind : std::uint8_t { Array, Linear, Pitch2D };

// A texture or a surface: an object, or a reference as it is bound now.
struct Texture {
  std::uint64_t handle = 0; // Of an object. Real CUDA's are small integers.
  std::string symbol;       // Of a reference.
  bool is_surface = false;
  ResourceKind resource = ResourceKind::Array;
  std::uint64_t address = 0; // That of an Array, or any within another allocation.
  // For linear memory. The width is in texels and the pitch in bytes.
  TexelFormat format;
  std::uint64_t width = 0, height = 0, pitch = 0;
  // A cudaTextureDesc.
  std::array<std::uint8_t, 3> address_modes = {};
  bool linear_filter = false;
  bool normalized_reads = false;
  bool normalized_coordinates = false;
  std::array<std::uint32_t, 4> border = {}; // The bits of four floats.

  bool operator==(const Texture&) const = default;
};

struct Configuration {
  std::array<std::uint32_t, 3> grid = {1, 1, 1}, block = {1, 1, 1};
  std::uint64_t shared_bytes = 0;
  bool cooperative = false;

  bool operator==(const Configuration&) const = default;
};

// The state of the handle in a cuBLAS call.
struct BlasState {
  bool scalars_on_device = false;
  std::uint32_t math_mode = 0; // A cublasMath_t.

  bool operator==(const BlasState&) const = default;
};

enum class RaceKind : std::uint8_t {
  Stores,       // Of different values.
  StoreAndLoad, // In either order. An atomic operation counts as a load.
  Lockstep,     // No race on a GPU, since the two are lanes of a warp that runs in step.
};
enum class RaceScope : std::uint8_t { Warp, Block, Grid }; // The least that holds both threads.

// Two lines by which different threads reach one place, with nothing that puts them in order.
struct Race {
  RaceKind kind = RaceKind::Stores;
  std::string store, other;  // "file:line"
  std::uint64_t address = 0; // Of the first such place. 0 in shared memory.
  std::string shared_name;   // Of the variable in shared memory, where that is known.
  bool is_volatile = false;  // Both accesses are.
  RaceScope scope = RaceScope::Warp;
  bool went_astray = false; // In the first run, the earlier line did not always come first.

  bool operator==(const Race&) const = default;
};

// A value that some thread stores if it comes first. It lies within eight aligned bytes.
struct Candidate {
  std::uint64_t address = 0; // 0 in shared memory.
  std::uint8_t size = 0;
  std::uint64_t bits = 0;
  bool has_rival = false; // Another thread stored there before it.

  auto operator<=>(const Candidate&) const = default;
};

// How many of a launch's loads and stores the reference has looked at.
enum class Coverage : std::uint8_t {
  None,
  Part,
  Whole,
  Independent, // All, and they show that no order of the threads can change anything.
};

struct Watch {
  Coverage coverage = Coverage::None;
  std::vector<Race> races;
  std::vector<Candidate> candidates; // In rising order.

  bool operator==(const Watch&) const = default;
};

// A kernel's launch, or a call of a routine in libraries/routines.h.
struct Launch {
  CalleePointer callee;
  std::uint64_t ordinal = 0;  // Among the callee's launches, skipped ones too, from 1.
  std::uint64_t sequence = 0; // Among all launches, from 1.
  Configuration configuration;
  BlasState blas;
  std::vector<Bytes> arguments; // One for each parameter; a routine's handle is left out.
  // In order of address, and apart from one another. Found from the variables of the kernel's
  // source, and from each aligned word in an argument or a region that could be a handle, or an
  // address in or just past an allocation. So there may be more than the launch touches.
  std::vector<Region> regions;
  std::vector<Texture> textures;
  std::vector<Rerun> reruns;
  std::vector<std::string> evidence; // For people: what the reference saw that explains marks.
  std::uint64_t device_bytes = 0;    // All that the program had allocated at the time.
  // By the launch, and then by each rerun that printed anything else. Empty if it is not known.
  std::vector<Printed> printed;
  Watch watch;
  // The addresses of the regions whose `after` would hold a host thread's writes, had it made any.
  std::vector<std::uint64_t> exposed;
};

constexpr const char* kHostWasWriting = "a host thread was writing memory that it can reach";

// seen = recorded + sampled_out + filtered_out + unrecordable
struct Tally {
  CalleePointer callee;
  std::uint64_t seen = 0, recorded = 0, sampled_out = 0, filtered_out = 0, unrecordable = 0;
  std::string reason; // Why the first unrecordable launch was so.
};

struct End {
  int exit_code = 0;
  int signal = 0; // That which ended the original, or 0.
  // Not empty if the original did not run to its end with the recorder working: it crashed, or a
  // kernel faulted. The launches are good, but the run must not count as a success, and the tallies
  // may be short.
  std::string failure;
  std::vector<Tally> tallies;     // In order of first launch.
  std::vector<std::string> notes; // For people: what else went unchecked.
  // The addresses of the regions that a host thread was seen to write during a launch. No
  // difference counts in a launch in which one of them was exposed.
  std::vector<std::uint64_t> host_written;
};

// A recording that is read once, from a file or from a running program.
class Source {
public:
  virtual ~Source() = default;

  virtual const Header& header() const = 0;
  // Nothing once the end is reached. To keep memory low, drop a launch before asking for the next.
  virtual std::optional<Launch> next() = 0;
  // Only after next() has given nothing.
  virtual const End& end() const = 0;
};

// The bytes are no recording, or one that is damaged, cut short or from a newer release.
class FormatError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace cuport::recording
