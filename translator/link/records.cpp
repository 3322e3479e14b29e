#include "translator/link/records.h"

#include "translator/ir/walk.h"

#include <sstream>
#include <unordered_map>

namespace cuport::link {
namespace {

using ir::Record;
using ir::Type;

// Each record, with the one that stands for it.
using Twins = std::unordered_map<const Record*, const Record*>;

class Retyper {
public:
  explicit Retyper(const Twins& twins) : twins_(twins) {}

  const Type* operator()(const Type* type) {
    if (type == nullptr) return type;
    if (const auto found = done_.find(type); found != done_.end()) return found->second;
    Type changed = *type;
    changed.element = (*this)(type->element);
    if (type->record != nullptr) changed.record = twins_.at(type->record);
    return done_[type] = ir::intern(std::move(changed));
  }

private:
  const Twins& twins_;
  std::unordered_map<const Type*, const Type*> done_;
};

std::string layout_of(const Record& record, Retyper& retype) {
  std::ostringstream text;
  text << record.name << ' ' << record.is_union << ' ' << record.size << ' ' << record.alignment;
  for (const ir::Field& field : record.fields)
    text << ' ' << field.name << ' ' << field.offset << ' ' << field.is_volatile << ' '
         << retype(field.type);
  return text.str();
}

// At first all of a name are alike. Each round parts those whose fields differ by the round before.
Twins find_twins(const std::vector<Record*>& records) {
  std::unordered_map<std::string, const Record*> by_name;
  for (const Record* record : records) {
    const Record*& first = by_name[record->name];
    if (first == nullptr || (first->is_incomplete && !record->is_incomplete)) first = record;
  }
  Twins twins;
  for (const Record* record : records) twins[record] = by_name[record->name];

  for (;;) {
    Retyper retype(twins);
    std::unordered_map<std::string, const Record*> by_layout;
    Twins finer = twins;
    for (const Record* record : records)
      if (!record->is_incomplete)
        finer[record] = by_layout.try_emplace(layout_of(*record, retype), record).first->second;
    if (finer == twins) return twins;
    twins = std::move(finer);
  }
}

} // namespace

void unite_records(std::span<const std::unique_ptr<Object>> objects) {
  std::vector<Record*> records;
  for (const auto& object : objects)
    records.insert(records.end(), object->records.begin(), object->records.end());
  const Twins twins = find_twins(records);

  Retyper retype(twins);
  const auto retype_expr = [&](ir::Expr& expr) { expr.type = retype(expr.type); };
  for (Record* record : records)
    for (ir::Field& field : record->fields) field.type = retype(field.type);
  for (const auto& object : objects) {
    for (ir::Function* function : object->functions) {
      function->result = retype(function->result);
      ir::rewrite(function->body, retype_expr);
    }
    for (ir::Variable* variable : object->variables) {
      variable->type = retype(variable->type);
      ir::rewrite(variable->initial, retype_expr);
    }
  }
}

} // namespace cuport::link
