#include "bench/workloads/plan.h"

#include <algorithm>
#include <set>

namespace cuport::bench {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_called(const Axis& axis, const std::string& name) {
  return name == axis.name || name == axis.alias;
}

// "3_more_work" also answers to "3" and to "more_work".
bool is_called(const Variant& variant, const std::string& word) {
  const std::string& name = variant.name;
  const bool is_numbered = name.size() > 2 && name[0] <= '9' && name[1] == '_';
  return word == name || (is_numbered && (word == name.substr(0, 1) || word == name.substr(2)));
}

struct Sweep {
  std::string name;
  std::vector<std::string> values;
  bool is_given = false;
  std::size_t start = 0; // The value at which other axes are swept.
};

Sweep sweep_of(const Workload& workload, const Axis& axis, const Choice& choice) {
  std::vector<std::string> texts;
  for (const auto& [name, list] : choice.axes) {
    if (!is_called(axis, name)) continue;
    for (const std::string& text : axis.is_file ? std::vector{list} : split(list, ','))
      texts.push_back(text);
  }
  Sweep sweep = {.name = axis.name, .is_given = !texts.empty()};
  const std::string& defaults = choice.quick ? axis.quick : (choice.on_cpu ? axis.cpu : axis.gpu);
  if (texts.empty() && !defaults.empty()) texts = split(defaults, ',');
  for (const std::string& text : texts) {
    try {
      if (const std::string value = axis.parse(text); !contains(sweep.values, value))
        sweep.values.push_back(value);
    } catch (const BadValue& error) {
      throw BadValue("--" + axis.name + " '" + text + "' for " + workload.name + ": " +
                     error.what());
    }
  }
  if (axis.name == "size") sweep.start = sweep.values.size() - 1;
  return sweep;
}

std::vector<Sweep> sweeps_of(const Workload& workload, const Choice& choice) {
  std::vector<Sweep> sweeps;
  for (const Axis& axis : workload.axes) sweeps.push_back(sweep_of(workload, axis, choice));
  for (std::size_t index = 0; index < sweeps.size(); ++index) {
    if (!sweeps[index].is_given) continue;
    for (Sweep& other : sweeps) {
      if (!contains(workload.axes[index].replaces, other.name)) continue;
      // Among several workloads, the other flag may be meant for the rest.
      if (other.is_given && choice.workloads.size() == 1)
        throw BadValue("--" + other.name + " means nothing beside --" + sweeps[index].name);
      other.values.clear();
    }
  }
  std::erase_if(sweeps, [](const Sweep& sweep) { return sweep.values.empty(); });
  return sweeps;
}

// With the first axis changing fastest, so that a sweep over sizes comes first and in order.
std::vector<Case> cases_of(const Workload& workload, const Choice& choice) {
  const std::vector<Sweep> sweeps = sweeps_of(workload, choice);
  std::vector<Case> cases;
  std::vector<std::size_t> places(sweeps.size());
  for (std::size_t carried = 0; carried < sweeps.size() || cases.empty();) {
    Case each = {&workload};
    int away = 0;
    for (std::size_t axis = 0; axis < sweeps.size(); ++axis) {
      each.values.emplace_back(sweeps[axis].name, sweeps[axis].values[places[axis]]);
      away += !sweeps[axis].is_given && places[axis] != sweeps[axis].start;
    }
    each.is_headline = away == 0;
    if (away <= 1 || choice.full) cases.push_back(std::move(each));
    for (carried = 0; carried < sweeps.size(); places[carried++] = 0)
      if (++places[carried] < sweeps[carried].values.size()) break;
  }
  return cases;
}

// Naming a variant keeps what it is compared with: its library on CUDA, and the baselines.
std::vector<const Variant*> variants_of(const Workload& workload, const Choice& choice) {
  std::vector<std::string> named;
  bool names_baseline = false;
  for (const Variant& variant : workload.variants) {
    const auto calls_it = [&](const std::string& word) { return is_called(variant, word); };
    if (std::none_of(choice.variants.begin(), choice.variants.end(), calls_it)) continue;
    named.insert(named.end(), {variant.name, variant.versus});
    names_baseline |= variant.role == Role::Baseline;
  }
  std::vector<const Variant*> chosen;
  for (const Variant& variant : workload.variants) {
    const bool comes_along = !named.empty() && variant.role == Role::Baseline && !names_baseline;
    if (choice.variants.empty() || contains(named, variant.name) || comes_along)
      chosen.push_back(&variant);
  }
  return chosen;
}

Entry entry_of(const Case& of, const Variant& variant) {
  const std::vector<Variant>& all = of.workload->variants;
  Entry entry = {&variant};
  for (const auto& value : of.values) {
    const auto launches_by_it = [&](const Variant& one) {
      return contains(one.launch, value.first);
    };
    if (launches_by_it(variant)) entry.launch.push_back(value);
    if (std::none_of(all.begin(), all.end(), launches_by_it)) entry.problem.push_back(value);
  }
  return entry;
}

std::vector<const Workload*> workloads_of(const Choice& choice) {
  std::vector<const Workload*> chosen;
  for (const std::string& name : choice.workloads) {
    const Workload* const workload = &find_workload(name);
    if (std::find(chosen.begin(), chosen.end(), workload) == chosen.end())
      chosen.push_back(workload);
  }
  for (const Workload& workload : workloads())
    if (choice.workloads.empty() && workload.position >= 0) chosen.push_back(&workload);
  return chosen;
}

// A flag that changed nothing would leave its user believing that it had.
void check_all_used(const Choice& choice, const std::vector<const Workload*>& chosen) {
  for (const auto& given : choice.axes) {
    bool is_used = false;
    for (const Workload* workload : chosen)
      for (const Axis& axis : workload->axes) is_used |= is_called(axis, given.first);
    if (!is_used) throw BadValue("--" + given.first + " is not an axis of the chosen workloads");
  }
  for (const std::string& word : choice.variants) {
    bool is_used = false;
    for (const Workload* workload : chosen)
      for (const Variant& variant : workload->variants) is_used |= is_called(variant, word);
    if (!is_used)
      throw BadValue("the chosen workloads have no variant '" + word + "'; --list shows them");
  }
}

} // namespace

std::vector<Case> plan(const Choice& choice) {
  const std::vector<const Workload*> chosen = workloads_of(choice);
  check_all_used(choice, chosen);
  std::vector<Case> planned;
  for (const Workload* workload : chosen) {
    const std::vector<const Variant*> variants = variants_of(*workload, choice);
    if (variants.empty()) continue;
    std::set<std::tuple<const Variant*, Pairs, Pairs>> seen;
    for (Case& each : cases_of(*workload, choice)) {
      for (const Variant* variant : variants) {
        Entry entry = entry_of(each, *variant);
        if (seen.emplace(variant, entry.problem, entry.launch).second)
          each.entries.push_back(std::move(entry));
      }
      if (!each.entries.empty()) planned.push_back(std::move(each));
    }
  }
  return planned;
}

std::string workloads_text() {
  const auto line = [](std::string name, const std::string& words) {
    name.resize(std::max<std::size_t>(name.size() + 1, 12), ' ');
    return "  " + name + words + '\n';
  };
  std::string text;
  for (const Workload& workload : workloads()) {
    if (workload.position < 0) continue;
    text += (text.empty() ? "" : "\n") + workload.name + ": " + workload.summary + '\n';
    std::string heading = "--variant", names;
    for (const Variant& variant : workload.variants) {
      if (names.size() + variant.name.size() > 80)
        text += line(std::exchange(heading, ""), std::exchange(names, "") + ",");
      names += (names.empty() ? "" : ", ") + variant.name;
    }
    text += line(heading, names);
    for (const Axis& axis : workload.axes) {
      text += line("--" + axis.name, axis.help);
      if (axis.gpu.empty()) continue;
      text += line("", axis.gpu == axis.cpu ? "by default " + axis.gpu
                                            : "on a GPU " + axis.gpu + "; on a CPU " + axis.cpu);
    }
  }
  return text;
}

} // namespace cuport::bench
