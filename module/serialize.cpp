// All little-endian:
//
//   "CUPORTMD", u32 version, u64 length of the contents, u64 XXH3 of the contents, the contents
//
// The contents are the fields that `fields` lists, in that order as support/encoding.h has it.
// A field that an older version lacks keeps its default, unless a form's source tells its value.
#include "module/serialize.h"

#include "module/encoding.h"
#include "module/scan.h"

#include <algorithm>
#include <bit>

namespace cuport::support {

template <>
constexpr auto kLargest<module::ParameterKind> = std::uint64_t(module::ParameterKind::Sampler);
template <> constexpr auto kLargest<module::Target> = std::uint64_t(module::Target::SubGroups);
template <> constexpr auto kLargest<module::Lowering> = std::uint64_t(module::Lowering::Resumable);
template <> constexpr auto kLargest<module::WarpNeed> = std::uint64_t(module::WarpNeed::OwnWaves);
template <>
constexpr auto kLargest<module::VariableKind> =
    std::uint64_t(module::VariableKind::TextureReference);
template <> constexpr auto kLargest<module::TypeKind> = std::uint64_t(module::TypeKind::Union);

} // namespace cuport::support

namespace cuport::module {
namespace {

constexpr std::string_view kMagic = "CUPORTMD";
constexpr std::uint32_t kVersion = 6;

// One list of fields serves the writer and the reader, so they cannot disagree.
void fields(auto& io, Is<Parameter> auto& p) {
  io.all(p.kind, p.name, p.type, p.size, p.index, p.is_integer, p.may_restrict, p.is_written);
  if (io.version >= 2) io.all(p.is_restrict, p.image_dimensions);
}
void fields(auto& io, Is<Form> auto& f) {
  io.all(f.target, f.lowering, f.reason, f.needs_block_size, f.flat, f.preamble, f.attributes,
         f.parameters, f.body);
  if (io.version >= 2)
    io.all(f.flushes_floats, f.may_contract, f.reads_block_index, f.reads_clock,
           f.function_numbers);
  if (io.version >= 3)
    io.all(f.warp_need, f.adds_reals, f.matrix_architecture, f.matrix_processors);
}
void fields(auto& io, Is<Field> auto& f) { io.all(f.name, f.offset, f.type); }
void fields(auto& io, Is<Type> auto& t) { io.all(t.kind, t.size, t.element, t.fields); }
void fields(auto& io, Is<Use> auto& u) {
  io.all(u.offset, u.facts, u.line, u.target);
  if (io.version >= 2) io.all(u.store_line, u.load_line);
}
void fields(auto& io, Is<View> auto& v) { io.all(v.type, v.uses, v.casts); }
void fields(auto& io, Is<Argument> auto& a) { io.all(a.name, a.view); }
void fields(auto& io, Is<VariableUse> auto& v) { io.all(v.variable, v.view); }
void fields(auto& io, Is<MemoryUse> auto& m) {
  io.all(m.types, m.views, m.arguments, m.variables, m.synchronizes, m.accumulates);
}
void fields(auto& io, Is<NvccLayout::Move> auto& m) { io.all(m.from, m.to, m.size); }
void fields(auto& io, Is<NvccLayout> auto& l) { io.all(l.parameter, l.nvcc_size, l.size, l.moves); }
void fields(auto& io, Is<ForeseenLaunch> auto& l) { io.all(l.x, l.y, l.z, l.dynamic_shared); }
void fields(auto& io, Is<Kernel> auto& k) {
  io.all(k.symbol, k.source_name, k.entry, k.file, k.line, k.error, k.forms, k.static_shared_bytes,
         k.max_threads_per_block, k.min_blocks_per_processor, k.loads_pointers, k.memory,
         k.nvcc_layouts);
  if (io.version >= 2) io.all(k.wait_line, k.needs_doubles, k.notes_waits);
  if (io.version >= 4) io.all(k.recurses);
  if (io.version >= 5) io.all(k.launches);
  if (io.version >= 6) io.all(k.broadcasts_constants);
}
void fields(auto& io, Is<Relocation> auto& r) { io.all(r.offset, r.target, r.addend); }
void fields(auto& io, Is<Variable> auto& v) {
  io.all(v.symbol, v.source_name, v.kind, v.size, v.initial, v.relocations, v.identity);
}
void fields(auto& io, Is<BuildSettings> auto& s) {
  io.all(s.precise_divide_sqrt, s.flush_denormals, s.max_registers);
  if (io.version >= 6) io.all(s.fast_divide);
}
void fields(auto& io, Is<FunctionAddress> auto& f) { io.all(f.symbol, f.number); }
void fields(auto& io, Is<Module> auto& m) {
  io.all(m.source_file, m.architecture, m.settings, m.kernels, m.variables, m.function_addresses,
         m.reference);
}

void require(bool holds) {
  if (!holds) throw FormatError("the translated module is damaged; compile its source again");
}

struct Writer : support::Encoder<Writer> {
  std::uint32_t version = kVersion;
};

struct Reader : support::Decoder<Reader> {
  explicit Reader(std::string_view bytes)
      : Decoder(bytes.substr(kHeaderSize)), version(version_of(bytes)) {}
  static void check(bool holds) { require(holds); }

  std::uint32_t version;
};

void check_magic(std::string_view bytes) {
  if (!bytes.starts_with(kMagic))
    throw FormatError("the device code was not made by cuport-cc; compile its source with it");
}

// The shim follows these indices without further checks.
void check_indices(const Module& module, const Form& form) {
  for (const Parameter& parameter : form.parameters) {
    switch (parameter.kind) {
    case ParameterKind::Variable:
    case ParameterKind::ConstantVariable:
    case ParameterKind::TextureReference: require(parameter.index < module.variables.size()); break;
    case ParameterKind::Image:
    case ParameterKind::Sampler: require(parameter.index < form.parameters.size()); break;
    default: break;
    }
  }
}

// Parts come before the whole and lie inside it, so a walk through a type ends.
void check_type(const std::vector<Type>& types, std::size_t index) {
  const Type& type = types[index];
  require(type.size != 0 && type.element < types.size());
  for (const Field& field : type.fields)
    require(field.type < index && field.offset <= type.size &&
            types[field.type].size <= type.size - field.offset);
  switch (type.kind) {
  case TypeKind::Void:
  case TypeKind::Bool: return require(type.size == 1);
  case TypeKind::Signed:
  case TypeKind::Unsigned: return require(type.size <= 8 && std::has_single_bit(type.size));
  case TypeKind::Half:
  case TypeKind::BFloat16: return require(type.size == 2);
  case TypeKind::Float: return require(type.size == 4 || type.size == 8);
  case TypeKind::Pointer: return require(type.size == 8);
  case TypeKind::Array:
    return require(type.element < index && type.size % types[type.element].size == 0);
  default: return;
  }
}

void check_indices(const Module& module, const MemoryUse& memory) {
  for (std::size_t i = 0; i < memory.types.size(); ++i) check_type(memory.types, i);
  for (const View& view : memory.views) {
    require(view.type < memory.types.size());
    for (const Use& use : view.uses) require(use.target < memory.views.size());
    for (const std::uint32_t cast : view.casts) require(cast < memory.views.size());
  }
  for (const Argument& argument : memory.arguments) require(argument.view < memory.views.size());
  for (const VariableUse& use : memory.variables)
    require(use.variable < module.variables.size() && use.view < memory.views.size());
}

void check_layout(const NvccLayout& layout) {
  for (const auto& [from, to, size] : layout.moves)
    require(size <= std::min(layout.size, layout.nvcc_size) && to <= layout.size - size &&
            from <= layout.nvcc_size - size);
}

void check_indices(const Module& module) {
  for (const Kernel& kernel : module.kernels) {
    for (const Form& form : kernel.forms) check_indices(module, form);
    check_indices(module, kernel.memory);
    for (const NvccLayout& layout : kernel.nvcc_layouts) check_layout(layout);
  }
  for (const Variable& variable : module.variables) {
    require(variable.initial.size() <= variable.size);
    for (const Relocation& relocation : variable.relocations)
      require(relocation.target < module.variables.size() && relocation.offset <= variable.size &&
              variable.size - relocation.offset >= sizeof(std::uint64_t));
  }
}

} // namespace

std::string serialize(const Module& module) {
  Writer writer;
  writer.all(module);
  return seal(kMagic, kVersion, writer.bytes());
}

Module deserialize(std::string_view bytes) {
  check_magic(bytes);
  require(bytes.size() >= kHeaderSize);
  const auto version = version_of(bytes);
  if (version > kVersion)
    throw FormatError("the translated module has format " + std::to_string(version) +
                      ", from a newer cuport; link with that release's runtime");
  require(version != 0 && is_intact(bytes));

  Module module;
  Reader reader(bytes);
  reader.all(module);
  require(reader.finished());
  check_indices(module);
  if (version == 1)
    for (Kernel& kernel : module.kernels) std::ranges::for_each(kernel.forms, scan_source);
  return module;
}

std::string_view embedded_bytes(const void* start) {
  const auto* bytes = static_cast<const char*>(start);
  check_magic({bytes, kMagic.size()});
  return {bytes, kHeaderSize + length_of({bytes, kHeaderSize})};
}

} // namespace cuport::module
