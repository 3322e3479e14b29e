#include "tests/translator/property/constructs.h"

#include <array>

namespace cuport::property {
namespace {

std::string some_of(Dice& dice, const std::vector<std::string>& statements) {
  std::string text;
  for (unsigned count = 1 + dice.below(3); count > 0; --count) text += dice.pick(statements) + " ";
  return text;
}

std::string unset_then_set(Dice& dice) {
  return "const bool on = $C; " +
         dice.pick({"word v; if (on) v = $E, ++mine[1]; $V += value_if(on, v, $N);",
                    "word v; for (word i = 0; i < on; ++i) v = $E; $V ^= value_if(on, v, b);",
                    "word v; switch (on + 1) { case 2: v = ++$V; } a += value_if(on, v, 1);",
                    "word v[2]; if (on) v[1] = $E; $V += value_if(on, v[1], $N);",
                    "word* v; if (on) v = q, ++c; [&](word* w) { if (on) *w += 1; }(v);",
                    "Plain v; if (on) v.second = ++$V; v.first = $E; b += first_of(v);",
                    ("Plain v = half_made($E); if (on) v.second = ++b; c += value_if(on, v.second, "
                     "v.first);")});
}

std::string aggregate(Dice& dice) {
  return dice.pick({"Chain v{$E};", "Chain v = {$E, v.head + $N};", "Nest v{};",
                    "Nest v = {(unsigned char)$E, {v.mark + $N}, {v.chain.tail, v.pair[0] + $V}};",
                    "Nest v{3, Chain{$E, $E}, {$E}};", "Nest v = {1, $E, $E};",
                    "Chain list[3] = {{$E}, {list[0].tail}}; Chain v = list[$E % 3];",
                    "Built built($E); Chain v{built.plain.second, (word)built.plain.rest[$V % 2]};",
                    "Chain v{$E}; v = {v.tail, v.head, v.middle};",
                    "Chain v = $C ? Chain{$E} : Chain{$V, v.head};"}) +
         " $P += v.sum();";
}

std::string inheritance(Dice& dice) {
  return "Both v[2]; Both& one = v[$E % 2]; " +
         some_of(dice,
                 {"static_cast<Keyed&>(one) = Keyed($E);", "one.extra += $V;",
                  "{ Keyed* base = &one; base[0] = $E; }", "{ Counted& r = one; r.next(); }",
                  "static_cast<Keyed&>(v[0]) = v[1];", "static_cast<Padded&>(one) = Padded();",
                  "{ Counted* base = v + 1; static_cast<Both*>(base)->own += $E; }",
                  "{ Counted* base = $C ? &one : nullptr; if (base) base->count += $V; }",
                  "{ Keyed cut = one; a += cut.kind; }", "static_cast<Nothing&>(one) = {};",
                  "{ word Both::*field = $C ? &Both::own : &Counted::count; one.*field += $V; }",
                  "{ word Both::*field{}; b += field == nullptr; }"}) +
         "$P += v[0].sum() ^ v[1].sum();";
}

std::string bit_fields(Dice& dice) {
  return "Fields v = {$E, (int)$V % 1024, $C, 5, $E}; " +
         some_of(dice, {"v.narrow /= -(int)$N;", "v.narrow %= -(int)$N;", "v.negative >>= $N;",
                        "a += v.narrow - 300 < 0;", "b += v.wide - 1 < 0;", "c += v.tiny++;",
                        "a ^= --v.narrow;", "v.flag += $V;", "v.flag = $E;", "b += v.wide = $E;",
                        "v.negative = v.narrow * $N;", "($C ? v.narrow : v.narrow) <<= $N;",
                        "v.tiny = ~v.tiny / 3;", "c += (v.negative += $V % 512) < 0;"}) +
         "$P += v.sum();";
}

std::string overlay(Dice& dice) {
  return "Overlay v = {$E}; " +
         some_of(dice, {"v.bytes[$E % 4] = $V;", "v.halves[$V % 2] += $N;", "v.split.low += $E;",
                        "a += v.split.high;", "b ^= v.bytes[$V % 4];", "v.whole *= 3;",
                        "{ Overlay copy = v; copy.halves[1] = v.bytes[0]; v = copy; }"}) +
         "$P += v.whole;";
}

std::string reference(Dice& dice) {
  return dice.pick({"word& r = $C ? a : own[t]; r += $E;",
                    "const word& r = $E + 1; $V += 1; $P += r;",
                    "word&& r = $E + 0u; r *= 3; $P += r;", "Alias r{$P, $V}; r.mix(); r.mix();",
                    "const Chain& r = Nest{1, {$E}}.chain; $P += r.sum();",
                    "Pair r($E, $E); auto& [low, high] = r; low += high; $P += r.low;",
                    "word (&r)[3] = item.list; r[$E % 3] += $V;",
                    "word*& r = $C ? q : item.p; r = &$V; *r += 1;"});
}

std::string lambda(Dice& dice) {
  return dice.pick(
      {"auto f = [=](word v) mutable { return a += v; }; b += f($E); c += f($N);",
       "const word got = twice([&](word v) { return v * 3 + b++; }, $E); $V += got;",
       "auto f = [k = $E, &r = $V](auto v) { r += k + v; }; f(1u); f((short)2);",
       "auto f = [&] { return [=](word v) { return v ^ a; }; }; auto g = f(); ++a; b += g($E);",
       "word (*f)(word) = [](word v) { return v * $N; }; $P += f($E);",
       "auto f = [item](word i) mutable -> word& { return item.at(i); }; f(1) += $V; a += f(1);",
       "auto f = [&](auto... v) { return (c + ... + v); }; $V += f($E, $N, $V);"});
}

} // namespace

std::string construct(Dice& dice) {
  static constexpr std::array kKinds = {unset_then_set, aggregate, inheritance, bit_fields,
                                        overlay,        reference, lambda};
  return "{ " + kKinds[dice.below(kKinds.size())](dice) + " }\n";
}

} // namespace cuport::property
