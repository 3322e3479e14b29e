#include "tests/translator/property/expressions.h"

namespace cuport::property {

std::string Dice::expand(const std::string& pattern, int depth) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i)
    text += pattern[i] == '$' ? expand(choice_for(pattern[++i], depth), depth - 1)
                              : std::string(1, pattern[i]);
  return text;
}

std::string Dice::choice_for(char kind, int depth) {
  switch (kind) {
  case 'N': return std::to_string(1 + below(7)) + "u";
  case 'V': return pick({"a", "b", "c"});
  case 'P':
    return pick({"a", "b", "c", "item.x", "*q", "*item.p", "item.at($V)", "($V % 2 ? a : *q)"});
  case 'U': return pick({"n", "u", "blockIdx.x", "(u + n)", "in[u % 8]", "(u * $N + blockIdx.x)"});
  case 'W': return pick({"$U % 2 == 0", "$U % 3 != 1", "$U > $N"});
  case 'C':
    return pick({"$E % 2 == 0", "$E % 4 != 1", "t < $N * 9", "$V % 8 < $N", "t % 32 < $N * 4",
                 "($V % 2 && $E % 3)", "(t / 32 == 1 || $E % 5 == 0)", "q != item.p",
                 "(int)$E < (int)$V"});
  default: break;
  }
  if (depth <= 0 || one_in(5))
    return pick({"a", "b", "c", "t", "u", "$N", "item.x", "*q", "item.list[1]", "threadIdx.y",
                 "threadIdx.x"});
  return pick({"($E + $E)",
               "($E - $E)",
               "($E * $E)",
               "($E ^ $E)",
               "($E | $E)",
               "($E & ~$E)",
               "($E / ($E | 1u))",
               "($E % $N)",
               "($E >> $N)",
               "(-$E)",
               "($C ? $E : $E)",
               "SHIFT_LEFT($E, $E % 40)",
               "SHIFT_RIGHT($E, $E % 40)",
               "(word)SHIFT_RIGHT((int)$E, $E % 40)",
               "(word)(signed char)$E",
               "(word)(unsigned short)$E",
               "(word)(((unsigned long long)$E * $E) >> 20)",
               "(word)TO_INT((float)(int)$E * 2.0f)",
               "(word)TO_INT((double)$E / 4)",
               "in[$E % kSlots]",
               "item.sum()",
               "*item.p",
               "(Pair($E, $V) + Pair($N, $E)).high",
               "(word)($C)"});
}

} // namespace cuport::property
