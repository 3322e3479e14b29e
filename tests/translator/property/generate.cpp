// Prints random CUDA kernels that are free of races.  usage: generate FIRST_SEED COUNT
//
// Threads talk through `board`: between two barriers each writes its own slot in one half, and
// reads any slot in the other. That holds wherever barriers stand, so they may stand anywhere.
#include "tests/translator/property/constructs.h"

#include <iostream>
#include <utility>

namespace cuport::property {
namespace {

enum class Style : std::uint8_t {
  Alone,        // No thread waits for another.
  Orderly,      // Barriers that all threads reach, unless they have exited.
  Warps,        // Also warp operations under branches and loops, with the masks that go with them.
  WildBarriers, // Barriers anywhere.
  WildWarps,    // Also old code that counts on lockstep, and lanes that meet from two branches.
};
constexpr unsigned kStyles = 5;

// What is allowed at a point in the code.
struct Context {
  int depth = 0;
  bool barriers = false;
  std::string mask;      // Names the lanes that are here, or is empty if nothing does.
  bool may_jump = false; // With break or continue.
  bool may_return = true;
  bool in_function = false;
};

constexpr const char* kLocals = R"(  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
)";

class KernelWriter {
public:
  explicit KernelWriter(std::uint32_t seed)
      : dice_(seed), seed_(seed), style_(static_cast<Style>(seed % kStyles)) {}

  std::string write() {
    const bool talks = style_ != Style::Alone;
    const bool has_warps = style_ == Style::Warps || style_ == Style::WildWarps ||
                           (style_ == Style::Orderly && dice_.one_in(2));
    const std::string wait = talks && dice_.one_in(4) ? hand_over() : "";
    const std::string guard = !talks && dice_.one_in(2) ? entry_guard() : "";
    const std::string body =
        wait + block({.barriers = talks, .mask = has_warps ? "lanes" : ""}, 3 + dice_.below(4));
    const std::string name = std::to_string(seed_);
    return "namespace seed_" + name + " {\n__shared__ word board[2][kSlots], own[kSlots];\n" +
           "__shared__ word posts[kSlots], lock, total, slab[kSlots];\n" +
           "__shared__ volatile word step[kSlots];\n" + functions_ + "__global__ void kernel_" +
           name + "(const word* in, word* out, word n) {\n" + guard + "  word x = 0, phase = 0;\n" +
           kLocals + "  word* mine = out + (blockIdx.x * kSlots + t) * kResults;\n" +
           "  own[t] = board[0][t] = board[1][t] = t;\n" +
           (style_ == Style::WildWarps ? "  slab[t] = step[t] = a;\n" : "") +
           (wait.empty() ? "" : "  posts[t] = 0;\n  if (t == 0) lock = total = 0;\n") +
           (talks ? "  __syncthreads();\n" : "") +
           (has_warps ? "  const word lanes = __ballot_sync(~0u, 1);\n" : "") + body +
           (dice_.one_in(3) ? "" : "  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];\n") +
           "}\n}\nKERNEL(" + name + ")\n\n";
  }

private:
  std::string fresh(const std::string& stem) { return stem + std::to_string(names_++); }

  // Drivers treat a kernel's very first condition in ways of their own.
  std::string entry_guard() {
    const std::string place = dice_.pick({"threadIdx.x", "n - threadIdx.x + blockIdx.x + $N",
                                          "blockIdx.x * blockDim.x + threadIdx.x - $N",
                                          "n * 3 - (threadIdx.x + $N) - blockIdx.x"});
    const std::string test =
        dice_.pick({"at >= (int)n * 3", "at > (int)n - 2 || at < 1", "at < (int)$N", "at == (int)n",
                    "blockIdx.x != 1 || threadIdx.x != blockDim.x - $N", "(word)at > n * 2"});
    return dice_.expand("  const int at = " + place + ";\n  if (" + test + ") return;\n");
  }

  // Each thread takes a lock, or waits for a later thread's post. None has exited yet. A warp whose
  // lanes have waited is in step again only once it has met.
  std::string hand_over() {
    if (dice_.one_in(3))
      return dice_.expand(
          dice_.pick({"while (!try_lock(lock)) {}\n", "for (;;) if (try_lock(lock)) break;\n"}) +
          "__threadfence_block();\ntotal += $E;\n__threadfence_block();\natomicExch(&lock, 0u);\n"
          "__syncthreads();\na += total;\n");
    const std::string name = fresh("again");
    const std::string wait = dice_.pick(
        {"while (!(got = peek(posts[from]))) {}", "do got = peek(posts[from]); while (got == 0);",
         "for (word i = 0; !got; ++i) { got = peek(posts[from]); own[t] = i; } own[t] = t;",
         name + ": got = peek(posts[from]); if (!got) goto " + name + ";",
         "while (true) { if (!peek(posts[from])) continue; got = peek(posts[from]); break; }",
         "const auto look = [&] { got = peek(posts[from]); }; while (!got) look();"});
    return dice_.expand("{ const word from = t + " + dice_.pick({"$N * 5", "32", "$N * 9"}) +
                        "; word got = 0;\nif (from < blockDim.x * blockDim.y) { " + wait +
                        " }\natomicExch(posts + t, ($E + got) | 1); a += got; }\n"
                        "__syncwarp(~0u);\n");
  }

  std::string block(const Context& context, unsigned count) {
    std::string text;
    for (unsigned i = 0; i < count; ++i) text += statement(context);
    return text;
  }

  std::string inner(Context context) {
    ++context.depth;
    return "{\n" + block(context, 1 + dice_.below(2)) + "}\n";
  }

  // The context behind a condition on which threads may differ, and which no mask follows.
  Context parted(Context context) const {
    context.barriers &= style_ == Style::WildBarriers;
    context.may_jump &= context.mask.empty() &&
                        (style_ == Style::WildBarriers || style_ == Style::Alone || ragged_);
    context.may_return &=
        !context.in_function || style_ == Style::WildBarriers || style_ == Style::Alone;
    context.mask.clear();
    return context;
  }

  std::string statement(const Context& context) {
    constexpr int kDeepest = 3;
    switch (dice_.below(context.depth < kDeepest ? 12 : 7)) {
    case 0:
    case 1: return context.barriers ? barrier() : plain();
    case 2:
    case 3: return context.mask.empty() ? plain() : warp_operation(context.mask);
    case 4: return jump(context);
    case 5:
    case 6: return plain();
    case 7:
    case 8: return branch(context);
    case 9:
    case 10: return loop(context);
    default: return dice_.one_in(2) ? call(context) : rare(context);
    }
  }

  std::string plain() {
    if (style_ == Style::WildBarriers && dice_.one_in(4))
      return dice_.expand(dice_.pick({"u = $U;\n", "u += $V % 2;\n", "u = n + 1;\n"}));
    if (dice_.one_in(4)) return dice_.expand(construct(dice_), 1);
    if (dice_.one_in(6)) return dice_.expand("if ($C) mine[1] += $E;\n", 1);
    if (style_ != Style::Alone && dice_.one_in(4))
      return dice_.expand("board[phase % 2][t] = $E;\n");
    return dice_.expand(dice_.pick(
        {"$P = $E;\n", "$P += $E;\n", "$P ^= $E;\n", "mine[1] = mine[1] * 31 + $E;\n",
         "mine[1] += $E;\n", "++$P;\n", "q = $C ? &$V : own + t;\n",
         "item.p = $C ? mine + 2 : q;\n", "q = &item.at($E);\n", "q = mine + 3;\n",
         "exchange($V, $P);\n", "exchange(q, item.p);\n", "item.y = (short)$E; item.small += $N;\n",
         "item.bits += $E; item.signed_bits = (int)($E % 64) - 32;\n",
         "{ Item copy = item; copy.at($E) = $E; *copy.p += 1; item = copy; }\n",
         "[&](word v) { $P += v * $N; }($E);\n", "for (word& each : item.list) each += $V;\n"}));
  }

  std::string barrier() {
    return dice_.expand(
        "board[phase % 2][t] = $E;\n" +
            (style_ == Style::WildBarriers || !dice_.one_in(4)
                 ? "__syncthreads();\n"
                 : dice_.pick({"a += __syncthreads_count($C);\n", "b ^= __syncthreads_or($C);\n",
                               "c += __syncthreads_and($C);\n"})) +
            "++phase;\nmine[1] += $V += board[~phase % 2][$E % (blockDim.x * blockDim.y)];\n",
        1);
  }

  std::string warp_operation(const std::string& mask) {
    const std::string width = dice_.pick({"32", "32", "16", "4"});
    std::vector<std::string> choices = {"$V += __shfl_sync(M, $E, $E, " + width + ");\n",
                                        "$V ^= __shfl_up_sync(M, $E, $N, " + width + ");\n",
                                        "$V += __shfl_down_sync(M, $E, $N, " + width + ");\n",
                                        "$V = __shfl_xor_sync(M, $E, $N * 3, " + width + ");\n",
                                        "$V += __ballot_sync(M, $C);\n",
                                        "$V += __any_sync(M, $C) + 2 * __all_sync(M, $C);\n",
                                        "$V ^= __match_any_sync(M, $E % 4);\n",
                                        "__syncwarp(M);\n",
                                        ("{ word v; const word first = lowest_lane(M);\n"
                                         "if (t % 32 == first) v = ++mine[1] + $E;\n"
                                         "$V += __shfl_sync(M, v, first, 32); }\n")};
    if (style_ == Style::WildWarps)
      choices.insert(
          choices.end(),
          {"$V += TOGETHER(M);\n",
           "ADD_IN_STEP(M, slab[t], slab[M >> (t % 32 ^ 1) & 1 ? t ^ 1 : t]); b += slab[t];\n",
           "ADD_IN_STEP(M, step[t], step[M >> (t % 32 ^ 2) & 1 ? t ^ 2 : t]); a += step[t];\n",
           "if ($C) a += __shfl_sync(M, $E, $E, 32); else b += __shfl_sync(M, $E, $N, 32);\n"});
    const std::string pattern = dice_.pick(choices);
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i)
      text += pattern[i] == 'M' ? mask : std::string(1, pattern[i]);
    return dice_.expand(text + "mine[1] += a + b + c;\n", 1);
  }

  std::string jump(const Context& context) {
    const bool together = dice_.one_in(3);
    const Context behind = together ? context : parted(context);
    const std::string test =
        dice_.expand(together ? "if ($W) " : dice_.pick({"if ($C) ", "if ($V % 8 == 0) "}));
    if (behind.may_jump && !dice_.one_in(4)) return test + dice_.pick({"break;\n", "continue;\n"});
    if (!behind.may_return || dice_.one_in(2)) return plain();
    if (context.in_function) return test + dice_.expand("return $E;\n");
    return test + (dice_.one_in(2) ? "return;\n" : "{ " + plain() + "return; }\n");
  }

  std::string arms(const Context& if_true, const Context& if_false) {
    const std::string first = inner(if_true);
    return dice_.one_in(2) ? first : first + "else " + inner(if_false);
  }

  std::string branch(const Context& context) {
    if (dice_.one_in(3)) {
      const std::string head = dice_.expand("if ($W) ");
      return head + arms(context, context);
    }
    Context behind = parted(context);
    const std::string test = dice_.expand("$C");
    if (context.mask.empty() || style_ == Style::Orderly)
      return "if (" + test + ") " + arms(behind, behind);
    Context other = behind;
    if (dice_.one_in(3)) {
      behind.mask = other.mask = context.mask;
      return "if (t / 32 % 2) " + arms(behind, other);
    }
    behind.mask = fresh("lanes");
    other.mask = "(" + context.mask + " & ~" + behind.mask + ")";
    return "{ const word " + behind.mask + " = __ballot_sync(" + context.mask + ", " + test +
           ");\nif (" + behind.mask + " >> t % 32 & 1) " + arms(behind, other) + "}\n";
  }

  std::string loop(const Context& context) {
    const bool together = dice_.one_in(2);
    const std::string i = fresh("i");
    const std::string count =
        dice_.expand(together ? dice_.pick({"3", "$U % 4", "n % 4"}) : "$E % 4", 1);
    Context behind = together ? context : parted(context);
    if (!together && !context.mask.empty() && style_ != Style::Orderly) {
      behind.mask = fresh("lanes");
      behind.may_jump = false;
      return "for (word " + i + " = " + count + ", " + behind.mask + " = " + context.mask +
             ";; --" + i + ") {\n" + behind.mask + " = __ballot_sync(" + behind.mask + ", " + i +
             " > 0);\nif (" + i + " == 0) break;\n" + inner(behind) + "}\n";
    }
    behind.may_jump = true;
    const bool was_ragged = std::exchange(ragged_, !together);
    const std::string body = inner(behind);
    ragged_ = was_ragged;
    switch (dice_.below(4)) {
    case 0: return "{ word " + i + " = " + count + "; while (" + i + "-- > 0) " + body + "}\n";
    case 1: return "{ word " + i + " = " + count + "; do " + body + "while (" + i + "-- > 0); }\n";
    default: return "for (word " + i + " = 0; " + i + " < " + count + "; ++" + i + ") " + body;
    }
  }

  std::string call(Context context) {
    const std::string name = fresh("helper");
    const std::string mask = context.mask.empty() ? "0" : context.mask;
    if (!context.mask.empty()) context.mask = "lanes";
    context.in_function = context.may_return = true;
    context.may_jump = false;
    const std::string body = inner(context);
    functions_ +=
        "__device__ word " + name +
        "(const word* in, word* mine, word n, word& phase, word lanes, word x, word* given) {\n" +
        kLocals + "  q = given;\n" + body + "  return a + b + c + item.sum();\n}\n";
    return dice_.expand("{ const word got = " + name + "(in, mine, n, phase, " + mask + ", $E, " +
                        dice_.pick({"q", "&a", "own + t", "mine + 2"}) + "); $V += got; }\n");
  }

  std::string rare(const Context& context) {
    Context behind = parted(context);
    const std::string name = fresh("name");
    switch (dice_.below(3)) {
    case 0: {
      const std::string head = dice_.expand("{ Guard " + name + "{mine[1], $E};\n");
      return head + inner(context) + "}\n";
    }
    case 1: {
      const std::string head = dice_.expand("{ if ($C) goto " + name + ";\n");
      return head + inner(behind) + name + ":; }\n";
    }
    default:
      const bool together = dice_.one_in(2);
      if (together) behind = context;
      std::string text = dice_.expand(together ? "switch ($U % 4) {\n" : "switch ($E % 4) {\n");
      for (const char* label : {"case 1: ", "default: ", "case 2: "}) {
        text += label + inner(behind);
        if (dice_.one_in(2)) text += "break;\n";
      }
      return text + "}\n";
    }
  }

  Dice dice_;
  std::uint32_t seed_;
  Style style_;
  std::string functions_;
  int names_ = 0;
  bool ragged_ = false; // Threads leave the innermost loop at different times anyway.
};

} // namespace
} // namespace cuport::property

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: generate FIRST_SEED COUNT\n";
    return 2;
  }
  const auto first = static_cast<std::uint32_t>(std::stoul(argv[1]));
  std::cout << "#include \"common.cuh\"\n#ifndef KERNEL\n#define KERNEL(seed)\n#endif\n\n";
  for (std::uint32_t seed = first; seed < first + std::stoul(argv[2]); ++seed)
    std::cout << cuport::property::KernelWriter(seed).write();
  return 0;
}
