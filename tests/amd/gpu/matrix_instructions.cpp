// Instructions with which a whole wave computes D = A B + C: the MFMA of CDNA and the WMMA of
// RDNA 3.
//
// Only the forms of one square block are here, and none of the modifiers that pass lanes around.
// The places of the elements are those of the chapters on matrix arithmetic in AMD's descriptions
// of the instruction sets.
#include "support/environment.h"
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operands.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace gfx {
namespace {

struct Element {
  std::string_view name; // As the instruction's name has it.
  int bits;
  f64 (*value)(u64 pattern);
};

template <class T> f64 value_as(u64 pattern) { return static_cast<f64>(as<T>(pattern)); }

constexpr Element kSignedByte = {"i8", 8, value_as<i8>};
constexpr Element kElements[] = {
    {"f64", 64, value_as<f64>},
    {"f32", 32, value_as<f32>},
    {"xf32", 32, [](u64 pattern) { return value_as<f32>(pattern & 0xffffe000); }},
    {"f16", 16, value_as<f16>},
    {"bf16", 16, [](u64 pattern) { return value_as<f32>(pattern << 16); }},
    {"i32", 32, value_as<i32>},
    {"iu8", 8, value_as<u8>},
    kSignedByte};

const Element* element_named(std::string_view name) {
  const Element* const found = std::ranges::find(kElements, name, &Element::name);
  return found == std::end(kElements) ? nullptr : found;
}

// The element `index` of those that a lane holds in an operand. A constant stands for all of them.
f64 element_at(const Wave& wave, Operand operand, const Element& element, int lane, int index) {
  const int bit = index * element.bits;
  const Type type = {std::max(element.bits, 32), element.name[0] != 'i', false};
  if (operand.kind != Operand::Vector) return element.value(read(wave, operand, type));
  operand.first += bit / 32;
  return element.value(read(wave, operand, type, lane) >> bit % 32);
}

struct MatrixProduct {
  static constexpr int kLargest = 32;
  using Lines = f64[kLargest][kLargest];

  std::vector<Operand> operands; // D, A, B and C.
  const Element *factors[2], *sum;
  int order, depth;
  bool is_wmma;

  // The rows of A, or the columns of B. MFMA deals k out to the sets of lanes in runs. With WMMA
  // each half of the wave holds all of it, and a card's result is undefined if they differ.
  void read_lines(const Wave& wave, int which, Lines lines) const {
    const int run = is_wmma ? depth : depth * order / wave.lanes;
    for (int lane = 0; lane < wave.lanes; ++lane) {
      for (int index = 0; index < run; ++index) {
        const f64 value = element_at(wave, operands[1 + which], *factors[which], lane, index);
        f64& place = lines[lane % order][(lane / order * run + index) % depth];
        if (is_wmma && lane >= order && bits(place) != bits(value))
          die("FAULT: the halves of a wave hold different matrices in: " + *wave.instruction);
        place = value;
      }
    }
  }

  // Rows of D are dealt out to the sets of lanes one at a time, or else four at a time.
  int row_of(const Wave& wave, int lane, int index) const {
    const int run = is_wmma || sum->bits == 64 ? 1 : 4, sets = wave.lanes / order;
    static const bool kIsMisplaced = cuport::support::variable("GFX_MISPLACE") == "1";
    return ((index / run * sets + lane / order) * run + index % run) ^ (kIsMisplaced ? 1 : 0);
  }

  u64 added(f64 total, const f64* row, const f64* column) const {
    const bool is_float = sum->name == "f32";
    for (int k = 0; k < depth; ++k)
      total = is_float ? std::fma(f32(row[k]), f32(column[k]), f32(total))
                       : std::fma(row[k], column[k], total);
    return is_float ? bits(f32(total)) : sum->bits == 64 ? bits(total) : u32(i64(total));
  }

  // Every lane takes part, whatever the mask says.
  void operator()(Wave& wave) const {
    Lines rows, columns;
    read_lines(wave, 0, rows);
    read_lines(wave, 1, columns);
    const int count = order * order / wave.lanes;
    for (int lane = 0; lane < wave.lanes; ++lane) {
      u64 results[kLargest];
      for (int index = 0; index < count; ++index)
        results[index] = added(element_at(wave, operands[3], *sum, lane, index),
                               rows[row_of(wave, lane, index)], columns[lane % order]);
      Operand to = operands[0];
      for (int index = 0; index < count; ++index, to.first += sum->bits / 32)
        write(wave, to, results[index], {sum->bits}, lane);
    }
  }
};

} // namespace

Action decode_matrix(const Assembly& assembly) {
  const bool is_wmma = assembly.starts("v_wmma_");
  if (!is_wmma && !assembly.starts("v_mfma_")) return {};
  std::string name = assembly.name;
  cut(name, "_1k");
  char sum_name[4] = {};
  int rows = 0, columns = 0, depth = 0, end = 0;
  if (std::sscanf(name.c_str(), "v_%*4s_%3s_%dx%dx%d%n", sum_name, &rows, &columns, &depth, &end) !=
      4)
    return {};
  const Element *sum = element_named(sum_name),
                *factor = element_named(name.substr(end + (name[end] == '_')));
  if (!sum || !factor || sum->bits < 32 || rows != columns) return {};
  const int lanes = is_wmma ? 32 : 64;
  const bool is_one_block = assembly.operands[0].count * 32 * lanes == rows * rows * sum->bits;
  // With bytes, neg_lo says which factors have a sign.
  const bool names_signs = factor->name == "iu8" && assembly.flag("neg_lo");
  if (!is_one_block || assembly.modifiers.size() > (names_signs ? 1U : 0U)) return {};
  const int signs = assembly.bit_list("neg_lo");
  return MatrixProduct{assembly.operands,
                       {signs & 1 ? &kSignedByte : factor, signs & 2 ? &kSignedByte : factor},
                       sum,
                       rows,
                       depth,
                       is_wmma};
}

} // namespace gfx
