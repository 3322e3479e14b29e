// Sparse QR on the device: the plan of its fronts, and the launches.
#include "libraries/routines.h"
#include "libraries/solver/sparse/device.h"

#include <algorithm>
#include <bit>
#include <map>

namespace cuport::solver {
namespace {

constexpr int kMostPivots = 32;

// Front f's parent comes after it, and so does the front of any column that it passes on.
class FrontPlan {
public:
  explicit FrontPlan(const Pattern& a)
      : work_rows(a.rows), a_(a), rows_starting_in_(a.columns), waiting_(a.columns) {
    std::vector<Indices> seeds(a.columns);
    for (int i = 0; i < a.rows; ++i) {
      const std::span<const int> row = a.row(i);
      if (row.empty()) continue;
      rows_starting_in_[row[0]].push_back(i);
      seeds[row[0]].insert(seeds[row[0]].end(), row.begin(), row.end());
    }
    const std::vector<Indices> r = filled_rows(std::move(seeds));
    // A row of R joins its child's front if that gives the child few explicit zeros.
    for (int first = 0, last = 0; first < a.columns; first = ++last) {
      while (last + 1 - first < kMostPivots && r[last].size() > 1 && r[last][1] == last + 1 &&
             r[last + 1].size() + (last + 1 - first) <= r[first].size() * 3 / 2 + 8)
        ++last;
      Indices columns = identity(last - first);
      for (int& column : columns) column += first;
      columns.insert(columns.end(), r[last].begin(), r[last].end());
      add_front(last + 1 - first, std::move(columns));
    }
  }

  // Gives each front memory that no other of its level, nor a waiting one, has. Returns the total.
  long place_fronts(const sparse::Levels& levels) {
    const auto room_of = [](const Front& front) {
      return static_cast<long>(std::bit_ceil(static_cast<unsigned>(front.rows * front.columns)));
    };
    std::map<long, std::vector<long>> free; // By size.
    long total = 0;
    for (std::size_t level = 0; level + 1 < levels.starts().size(); ++level) {
      const std::span<const int> tasks(levels.rows().data() + levels.starts()[level],
                                       levels.rows().data() + levels.starts()[level + 1]);
      for (const int task : tasks) {
        std::vector<long>& places = free[room_of(fronts[task])];
        if (places.empty()) places.push_back(std::exchange(total, total + room_of(fronts[task])));
        fronts[task].place = places.back();
        places.pop_back();
      }
      for (const int task : tasks)
        for (int child = fronts[task].first_child; child >= 0; child = fronts[child].next_sibling)
          free[room_of(fronts[child])].push_back(fronts[child].place);
    }
    return total;
  }

  int work_rows;
  long reflection_elements = 0;
  std::vector<Front> fronts;
  std::vector<Source> sources;
  Indices lists, entry_places, pivot_rows, r_offsets = {0}, r_columns, child_offsets = {0},
                                           children;

private:
  void add_front(int pivots, Indices columns) {
    Front front = {.reflections_place = reflection_elements,
                   .columns = counted(columns.size()),
                   .pivots = pivots,
                   .r_place = r_offsets.back(),
                   .entry_begin = counted(sources.size()),
                   .first_child = -1,
                   .next_sibling = -1};
    const auto place_of = [&](int column) {
      return static_cast<int>(std::ranges::lower_bound(columns, column) - columns.begin());
    };
    Indices names;
    for (int i = 0; i < pivots; ++i) {
      const Indices& rows = rows_starting_in_[columns[i]];
      names.insert(names.end(), rows.begin(), rows.end());
    }
    const Indices own_rows = names;
    for (int i = 0; i < pivots; ++i)
      for (const auto& [number, passed_columns] : std::exchange(waiting_[columns[i]], {})) {
        Front& child = fronts[number];
        child.next_sibling = std::exchange(front.first_child, number);
        child.parent_row = counted(names.size());
        child.parent_columns = counted(lists.size());
        for (const int column : passed_columns) lists.push_back(place_of(column));
        const auto passed = lists.begin() + child.row_names + child.pivots;
        names.insert(names.end(), passed, passed + child.passed);
        children.push_back(number);
      }
    child_offsets.push_back(counted(children.size()));
    // Too few rows mean that the matrix is singular, which rows of zeros bring out.
    while (std::ssize(names) < pivots) names.push_back(work_rows++);
    front.rows = counted(names.size());
    counted(names.size() * columns.size() + kMostThreads);
    for (int i = 0; const int row : own_rows) {
      for (int k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k) {
        sources.push_back(a_.sources[k]);
        entry_places.push_back(place_of(a_.indices[k]) * front.rows + i);
      }
      ++i;
    }
    front.entry_end = counted(sources.size());
    finish_front(front, columns, names);
  }

  void finish_front(Front& front, const Indices& columns, const Indices& names) {
    // A tall front is reduced to a triangle, or its spare rows would go all the way to the root.
    front.reflections = front.rows > front.columns ? front.columns : front.pivots;
    front.passed = std::min(front.rows, front.columns) - front.pivots;
    reflection_elements += long{front.rows} * front.reflections;
    front.row_names = counted(lists.size());
    lists.insert(lists.end(), names.begin(), names.end());
    for (int i = 0; i < front.pivots; ++i) {
      pivot_rows.push_back(names[i]);
      r_columns.insert(r_columns.end(), columns.begin() + i, columns.end());
      r_offsets.push_back(counted(r_columns.size()));
    }
    if (front.columns > front.pivots)
      waiting_[columns[front.pivots]].push_back(
          {counted(fronts.size()), {columns.begin() + front.pivots, columns.end()}});
    fronts.push_back(front);
  }

  struct Child {
    int number;
    Indices passed_columns;
  };

  const Pattern& a_;
  std::vector<Indices> rows_starting_in_;
  std::vector<std::vector<Child>> waiting_; // For the front of each column.
};

} // namespace

FrontFactors::FrontFactors(Work& work, const Pattern& a) {
  FrontPlan plan(a);
  levels_.emplace(work, plan.child_offsets, plan.children, true);
  front_elements_ = plan.place_fronts(*levels_);
  reflection_elements_ = plan.reflection_elements;
  work_rows_ = plan.work_rows;
  r_offsets_ = plan.r_offsets;
  entries_ = {work, plan.sources};
  diagonal_ = {work, sources_at({r_offsets_.begin(), r_offsets_.end() - 1})};
  pivot_rows_ = {work, sources_at(plan.pivot_rows)};
  fronts_ = work.upload(plan.fronts);
  lists_ = work.upload(plan.lists);
  entry_places_ = work.upload(plan.entry_places);
  device_r_offsets_ = work.upload(r_offsets_);
  r_columns_ = work.upload(plan.r_columns);
}

void FrontFactors::prepare(SparseWork& work, cudaDataType type) {
  type_ = type;
  const std::size_t each = size_of_data_type(type);
  loaded_ = DeviceMemory(entries_.count() * each);
  reflections_ = DeviceMemory(reflection_elements_ * each);
  r_ = DeviceMemory(r_offsets_.back() * each);
  work.clear(r_.as<void>(), r_.bytes());
  backward_.emplace(work, r_offsets_, device_r_offsets_.as<int>(), r_columns_.as<int>(),
                    r_.as<void>(), type, CUSPARSE_OPERATION_NON_TRANSPOSE);
  with_number(type, [&]<class T>(T) {
    const int *const list = lists_.as<int>(), block = sparse::Levels::block_size(work);
    T* const values = r_.as<T>();
    Work::build(collect<T>, Work::kBlock, values, work.scratch<Source>(1), {}, values, 0);
    Work::build(factor_fronts<T>, block, list, 0, 0, list, fronts_.as<Front>(), list, values, list,
                values, values, values);
    Work::build(reflect_fronts<T>, block, list, 0, 0, list, fronts_.as<Front>(), list, values,
                values);
  });
}

void FrontFactors::load(Work& work, const void* values, std::complex<double> shift) {
  entries_(work, type_, values, loaded_.as<void>(), shift);
}

void FrontFactors::factor(SparseWork& work) {
  const Work::Round round(work);
  with_number(type_, [&]<class T>(T) {
    levels_->launch(work, factor_fronts<T>, sparse::Levels::block_size(work), fronts_.as<Front>(),
                    lists_.as<int>(), loaded_.as<T>(), entry_places_.as<int>(),
                    work.scratch<T>(front_elements_), reflections_.as<T>(), r_.as<T>());
  });
  backward_->take_values(work);
}

void FrontFactors::solve(SparseWork& work, void* x) const {
  const Work::Round round(work);
  with_number(type_, [&]<class T>(T) {
    levels_->launch(work, reflect_fronts<T>, sparse::Levels::block_size(work), fronts_.as<Front>(),
                    lists_.as<int>(), reflections_.as<T>(), static_cast<T*>(x));
    T* const top = work.scratch<T>(pivot_rows_.count());
    pivot_rows_(work, type_, x, top);
    backward_->solve(work, top);
    work.copy(x, top, pivot_rows_.count() * sizeof(T));
  });
}

} // namespace cuport::solver
