// What the comparison asks of the replay: the same launch again, with one thing changed.
//
// Such trials measure how far a result can move without any fault. They always run the
// translator's own kernel, so nothing in an edit can widen what is excused.
#pragma once

#include "verify/compare/layout/layout.h"

#include <functional>

namespace cuport::compare {

// The contents of each region, with the reference's addresses in them.
using State = std::vector<recording::Contents>;

enum class Build : std::uint8_t {
  Subject, // What is being verified: the edit, if there is one.
  Translation,
  Unfused, // With no fused multiply-add.
  // The results of inexact library functions are moved in their last places: some one way and some
  // the other, all away from zero, or all towards it.
  Nudged,
  NudgedUp,
  NudgedDown,
  Split,    // Only some threads run. Where threads cooperate, a block goes as a whole.
  Reversed, // The blocks take their numbers from the other end.
  OtherClock,
  // Each inexact value that is assigned to a variable is moved in its last places. This is the
  // first of kJitters builds, each pair of which moves them in opposite ways.
  Jittered,
};

constexpr unsigned kJitters = 32;
constexpr Build jittered(unsigned number) {
  return static_cast<Build>(static_cast<unsigned>(Build::Jittered) + number);
}

// Which threads run under Build::Split.
struct Split {
  static constexpr std::uint32_t kAll = 0;
  // Cut 0 is at random, and cut n + 1 is by bit n of a thread's number.
  static constexpr std::uint32_t half(unsigned cut, unsigned side) { return 2 * (cut + 1) + side; }
  // One of 2^bits groups, by the last bits of a thread's number or else of its hash.
  static constexpr std::uint32_t group(unsigned which, unsigned bits, bool is_hashed) {
    return 1U << 31 | (is_hashed ? 1U << 30 : 0) | bits << 16 | which;
  }
};

struct Trial {
  Build build = Build::Translation;
  std::uint32_t split = Split::kAll;
  // Alters the inputs. It is given each argument, and each region piece by piece.
  std::function<void(const Layout&, std::uint64_t offset, std::span<std::byte>)> change;
};

class Runner {
public:
  virtual ~Runner() = default;

  // Nothing if that build would change nothing, or cannot be run.
  virtual std::optional<State> run(const Trial& trial) = 0;
  virtual bool is_edited() const = 0;
};

} // namespace cuport::compare
