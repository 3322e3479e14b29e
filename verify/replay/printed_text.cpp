#include "verify/replay/printed_text.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

namespace cuport::replay {
namespace {

constexpr char32_t kFirstHole = 256;

struct Conversion {
  explicit Conversion(const std::string& text)
      : letter(static_cast<char>(std::tolower(text.back()))),
        pads_right(text.find('-') != std::string::npos),
        keeps_point(text.find('#') != std::string::npos),
        width(std::strtoul(&text[text.find_first_not_of("%-+ #0")], nullptr, 10)) {
    if (const std::size_t point = text.find('.'); point != std::string::npos)
      precision = std::strtoul(&text[point + 1], nullptr, 10);
  }

  double step_at(double value) const {
    const auto digits = static_cast<double>(precision.value_or(6));
    if (letter == 'f') return std::pow(10, -digits);
    if (value == 0 || !std::isfinite(value)) return 0;
    if (letter == 'a') return precision ? std::abs(value) * std::pow(16, -digits) : 0;
    const double first = std::floor(std::log10(std::abs(value)));
    return std::pow(10, first - (letter == 'e' ? digits : std::max(digits, 1.0) - 1));
  }

  // Digits or a point may follow that are no part of the number.
  std::size_t longest_in(std::string_view text) const {
    const std::size_t start = std::min(text.find_first_not_of(" +-"), text.size());
    if (letter == 'p') return start + 18;
    if (letter != 'f' || start == text.size() || std::isdigit(text[start]) == 0)
      return start + 32 + precision.value_or(0);
    const std::size_t point = std::min(text.find_first_not_of("0123456789", start), text.size());
    return point + (precision == 0 && !keeps_point ? 0 : 1 + precision.value_or(6));
  }

  // Removes a figure from the start of the text.
  std::optional<Figure> take(std::string_view& text) const {
    const std::string part(text.substr(0, longest_in(text)));
    char* end = nullptr;
    Figure figure;
    std::size_t size = 0;
    if (letter != 'p') {
      figure.value = std::strtod(part.c_str(), &end);
      figure.step = step_at(figure.value);
      size = end - part.c_str();
      if (size > 0 && part[size - 1] == '.' && !keeps_point) --size;
    } else if (const std::size_t null = part.find("(nil)");
               null != std::string::npos && null == part.find_first_not_of(' ')) {
      size = null + 5;
    } else {
      figure.value = std::strtoull(part.c_str(), &end, 16) != 0 ? 1 : 0;
      size = end - part.c_str();
    }
    if (size == 0) return std::nullopt;
    while (pads_right && size < std::min(width, text.size()) && text[size] == ' ') ++size;
    text.remove_prefix(size);
    return figure;
  }

  char letter;
  bool pads_right, keeps_point;
  std::size_t width;
  std::optional<std::size_t> precision;
};

} // namespace

Line Patterns::line_of(const log::Message& message) {
  Line line = {.text = message.text, .message = &message};
  std::size_t done = 0;
  const auto copy_up_to = [&](std::size_t end) {
    for (; done < std::min(end, message.text.size()); ++done)
      line.pattern += static_cast<unsigned char>(message.text[done]);
  };
  for (const log::Inexact& part : message.inexact) {
    copy_up_to(part.offset);
    const auto index = std::ranges::find(conversions_, part.conversion) - conversions_.begin();
    if (index == std::ssize(conversions_)) conversions_.push_back(part.conversion);
    line.pattern += static_cast<char32_t>(kFirstHole + index);
    std::string_view text = line.text.substr(std::min(done, line.text.size()), part.size);
    line.figures.push_back(Conversion(part.conversion).take(text).value_or(Figure()));
    done += part.size;
  }
  copy_up_to(message.text.size());
  return line;
}

// Takes the longest pattern that fits, and goes back for another where that leads nowhere.
class Patterns::Cutter {
public:
  Cutter(const Patterns& patterns, const std::vector<Line>& known, bool keeps_order)
      : conversions_(patterns.conversions_.begin(), patterns.conversions_.end()),
        keeps_order_(keeps_order), steps_left_(1000 + 20 * known.size()) {
    std::map<std::u32string_view, std::size_t> counts;
    for (const Line& line : known) {
      if (keeps_order)
        stock_.push_back({line.pattern, 1});
      else
        ++counts[line.pattern];
    }
    for (const auto& [pattern, count] : counts) stock_.push_back({pattern, count});
  }

  // Gives what is left of the text.
  std::string_view cut(std::string_view text, std::vector<Line>& lines) {
    std::vector<std::vector<Fit>> path; // The last of each is the one that was taken.
    std::string_view rest = text, least = text;
    while (!rest.empty()) {
      std::span<Stock> choice = stock_;
      if (keeps_order_) choice = choice.subspan(lines.size() + path.size());
      collect(choice.first(keeps_order_ && !choice.empty() ? 1 : choice.size()), 0,
              {.start = rest, .rest = rest}, path.emplace_back());
      std::ranges::stable_sort(path.back(), std::greater(),
                               [](const Fit& f) { return f.rest.size(); });
      while (path.back().empty()) {
        path.pop_back();
        if (path.empty() || steps_left_-- == 0) return least;
        ++path.back().back().stock->count;
        path.back().pop_back();
      }
      --path.back().back().stock->count;
      rest = path.back().back().rest;
      if (rest.size() < least.size()) least = rest;
    }
    for (std::vector<Fit>& fits : path) {
      Fit& fit = fits.back();
      lines.push_back({Pattern(fit.stock->pattern), std::move(fit.figures),
                       fit.start.substr(0, fit.start.size() - fit.rest.size())});
    }
    return rest;
  }

private:
  struct Stock {
    std::u32string_view pattern;
    std::size_t count = 0;
  };
  struct Fit {
    Stock* stock = nullptr;
    std::string_view start, rest;
    std::vector<Figure> figures;
  };

  // The patterns are in order, and all agree with the text in their first `depth` places.
  void collect(std::span<Stock> range, std::size_t depth, Fit fit, std::vector<Fit>& fits) const {
    for (; !range.empty(); ++depth, fit.rest.remove_prefix(1)) {
      if (range[0].pattern.size() == depth) {
        fit.stock = range.data();
        if (fit.stock->count > 0) fits.push_back(fit);
        range = range.subspan(1);
      }
      if (fit.rest.empty()) return;
      const auto with = [&](char32_t letter) {
        return std::span<Stock>(std::ranges::equal_range(
            range, letter, {}, [&](const Stock& stock) { return stock.pattern[depth]; }));
      };
      const char32_t highest = range.empty() ? 0 : range.back().pattern[depth];
      for (char32_t hole = kFirstHole; hole <= highest; ++hole) {
        if (with(hole).empty()) continue;
        Fit longer = fit;
        if (const std::optional<Figure> figure =
                conversions_[hole - kFirstHole].take(longer.rest)) {
          longer.figures.push_back(*figure);
          collect(with(hole), depth + 1, std::move(longer), fits);
        }
      }
      range = with(static_cast<unsigned char>(fit.rest[0]));
    }
  }

  std::vector<Conversion> conversions_;
  bool keeps_order_;
  std::size_t steps_left_;
  std::vector<Stock> stock_;
};

Patterns::Cut Patterns::cut(const std::vector<std::string>& texts, const std::vector<Line>& known,
                            bool keeps_order) const {
  Cutter cutter(*this, known, keeps_order);
  Cut cut;
  for (std::size_t i = 0; i < texts.size() && cut.rest.empty(); ++i)
    cut.rest = cutter.cut(texts[i], cut.lines);
  return cut;
}

} // namespace cuport::replay
