#include "libraries/blas/api/tables.h"

#include "libraries/blas/api/launch.h"

namespace cuport::blas {
namespace {

constexpr double kPieceBytes = 256 << 20;

// The matrices as they lie in memory, whatever op the routine applies.
View stored(const View& layout) { return layout.transposed(layout.is_transposed); }

View table_of(Call& call, const Members& members, Index count) {
  if (members.layout.is_empty()) return {};
  return call.vector({members.table.address, libraries::kIndex64}, count, 1);
}

void move(Call& call, const char* entry, const Members& members, const View& table,
          const View& batch) {
  if (batch.is_empty()) return;
  cl_kernel kernel = call.queue().kernel(moves_for(batch.type), entry);
  call.queue().work().reach_all_memory(kernel);
  const Grid grid(call, batch);
  launch(call, kernel, grid.groups, grid.size, batch, grid.domain, table,
         ViewArgument(stored(members.layout)), batch);
}

// Empty if there is no room.
std::vector<View> temporaries_for(Call& call, const std::vector<Members>& all, Index count) {
  std::vector<View> batches;
  for (const auto& [table, layout, is_read] : all) {
    const View shape = stored(layout);
    if (shape.is_empty()) {
      batches.push_back(call.place({static_cast<void*>(nullptr), table.type}, shape));
      continue;
    }
    batches.push_back(call.temporary_if_room(table.type, shape.rows, shape.columns, count));
    if (!batches.back().memory) return {};
  }
  return batches;
}

// False if there is no room, or if one member is so large that a wait costs less than its copies.
bool through_temporaries(Call& call, Index count, const std::vector<Members>& all,
                         const auto& work) {
  double bytes = 1;
  std::vector<View> tables;
  for (const Members& each : all) {
    bytes += 1.0 * each.layout.rows * each.layout.columns *
             libraries::size_of_data_type(each.table.type);
    tables.push_back(table_of(call, each, count));
  }
  const Index piece = std::min<double>(count, kPieceBytes / bytes);
  if (piece == 0 || !call.queue().work().has_addresses()) return false;
  const std::vector<View> batches = temporaries_for(call, all, piece);
  if (batches.empty()) return false;
  for (Index first = 0; first < count; first += piece) {
    std::vector<View> views;
    const auto move_one = [&](const char* entry, std::size_t i) {
      move(call, entry, all[i], tables[i].block(first, 0, 1, 1), stored(views[i]));
    };
    for (std::size_t i = 0; i < all.size(); ++i) {
      const View& layout = all[i].layout;
      views.push_back(batches[i]
                          .members(0, std::min(piece, count - first))
                          .transposed(layout.is_transposed)
                          .conjugated(layout.is_conjugated));
      if (all[i].is_read) move_one("gather", i);
    }
    work(views, first);
    for (std::size_t i = 0; i < all.size(); ++i)
      if (all[i].table.is_written) move_one("scatter", i);
  }
  return true;
}

void one_at_a_time(Call& call, Index count, const std::vector<Members>& all, const auto& work) {
  std::vector<std::vector<const void*>> addresses(all.size(), std::vector<const void*>(count));
  for (std::size_t i = 0; i < all.size(); ++i)
    if (!all[i].layout.is_empty())
      call.fetch(static_cast<void*>(addresses[i].data()), all[i].table.address,
                 count * sizeof(void*));
  std::vector<std::vector<View>> views(count);
  for (Index member = 0; member < count; ++member)
    for (std::size_t i = 0; i < all.size(); ++i)
      views[member].push_back(call.place(
          {addresses[i][member], all[i].table.type, all[i].table.is_written}, all[i].layout));
  for (Index member = 0; member < count; ++member) work(views[member], member);
}

} // namespace

void for_each_piece(Call& call, Index count, const std::vector<Members>& all,
                    const std::function<void(const std::vector<View>&, Index)>& work) {
  if (count > 0 && !through_temporaries(call, count, all, work))
    one_at_a_time(call, count, all, work);
}

} // namespace cuport::blas
