#include "translator/passes/images.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <array>

namespace cuport::passes {
namespace {

using namespace ir;

// A function of texture.cl, and the one of image.cl that can take its place.
struct Read {
  BuiltinId in_software;
  std::string_view from_image, image_type;
  std::uint32_t dimensions;
};

constexpr std::array kReads = {
    Read{BuiltinId::TextureFetch, "image_fetch", "__read_only image1d_buffer_t", 1},
    Read{BuiltinId::Texture1D, "image_1d", "__read_only image2d_t", 2},
    Read{BuiltinId::Texture2D, "image_2d", "__read_only image2d_t", 2},
    Read{BuiltinId::Texture3D, "image_3d", "__read_only image3d_t", 3},
};

const Read* read_in(const Expr& expr) {
  if (!expr.is(ExprKind::Builtin)) return nullptr;
  const auto found = std::ranges::find(kReads, expr.builtin().id, &Read::in_software);
  return found == kReads.end() ? nullptr : &*found;
}

// What a function gains for the handle in one of its parameters.
struct Gain {
  std::size_t handle; // The parameter's position.
  Variable* image;
  Variable* sampler;
  std::uint32_t dimensions;
};

using Gains = std::map<const Function*, std::vector<Gain>>;

class FunctionImages {
public:
  FunctionImages(Program& program, Function& function, Gains& gains)
      : program_(program), function_(function), gains_(gains),
        assigned_(assigned_variables(function.body)) {
    visit_statements(function.body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Declare) && stmt.expr) initial_[stmt.variable] = source_of(stmt.expr);
    });
  }

  // False if some handle cannot be followed back to a parameter. The callees are converted.
  bool convert() {
    rewrite(function_.body, [&](Expr& expr) {
      if (const Read* read = read_in(expr)) convert_read(expr, *read);
      if (expr.is(ExprKind::Call)) pass_images(expr);
    });
    for (const Gain& gain : gains_[&function_])
      function_.parameters.insert(function_.parameters.end(), {gain.image, gain.sampler});
    // A driver must be able to inline whatever takes an image.
    if (!function_.is_kernel && !gains_[&function_].empty()) function_.attributes.clear();
    return succeeded_;
  }

private:
  // The variable whose 64 bits an expression passes on unchanged, or null.
  static const Variable* source_of(const Expr& expr) {
    if (!expr.type->is_integer() || size_of(expr.type) != 8) return nullptr;
    const bool is_cast = expr.is(ExprKind::Cast) || expr.is(BuiltinId::Handle);
    return is_cast ? source_of(expr[0]) : expr.is(ExprKind::Var) ? expr.variable() : nullptr;
  }

  std::optional<std::size_t> parameter_behind(const Expr& handle) const {
    const Variable* variable = source_of(handle);
    std::set<const Variable*> seen;
    while (variable != nullptr && !variable->is_addressed && !assigned_.contains(variable) &&
           seen.insert(variable).second) {
      const auto parameter = std::ranges::find(function_.parameters, variable);
      if (parameter != function_.parameters.end()) return parameter - function_.parameters.begin();
      variable = initial_.contains(variable) ? initial_.at(variable) : nullptr;
    }
    return std::nullopt;
  }

  // The image and the sampler that stand for a handle.
  std::vector<Expr> arguments_for(const Expr& handle, const Type* image_type,
                                  std::uint32_t dimensions) {
    const std::optional<std::size_t> position = parameter_behind(handle);
    succeeded_ &= position.has_value();
    if (!position) return {};
    std::vector<Gain>& own = gains_[&function_];
    if (std::ranges::count(own, *position, &Gain::handle) == 0) {
      const std::string& name = function_.parameters[*position]->name;
      own.push_back({*position, program_.add_local(name + "_image", image_type),
                     program_.add_local(name + "_sampler", opaque_type("sampler_t")), dimensions});
    }
    const Gain& gain = *std::ranges::find(own, *position, &Gain::handle);
    succeeded_ &= gain.image->type == image_type;
    return list(var(gain.image), var(gain.sampler));
  }

  void convert_read(Expr& expr, const Read& read) {
    std::vector<Expr> operands =
        arguments_for(expr[0], opaque_type(std::string(read.image_type)), read.dimensions);
    operands.insert(operands.end(), expr.operands.begin() + 1, expr.operands.end());
    expr = builtin(std::string(read.from_image), expr.type, std::move(operands), Effect::Reads);
  }

  void pass_images(Expr& call) {
    for (const Gain& gain : gains_.at(call.function())) {
      for (Expr& argument : arguments_for(call[gain.handle], gain.image->type, gain.dimensions))
        call.operands.push_back(std::move(argument));
    }
  }

  Program& program_;
  Function& function_;
  Gains& gains_;
  std::set<const Variable*> assigned_;
  std::map<const Variable*, const Variable*> initial_;
  bool succeeded_ = true;
};

} // namespace

Function* with_images(Program& program, Function* kernel, bool stores_beyond_parameters,
                      std::vector<module::Parameter>& parameters) {
  if (!reaches(kernel, [](const Expr& expr) { return read_in(expr) != nullptr; })) return nullptr;
  Function* copy = clone_tree(program, kernel);
  Gains gains;
  for (Function* function : call_tree(copy)) {
    if (!FunctionImages(program, *function, gains).convert()) return nullptr;
  }
  for (const Gain& gain : gains.at(copy)) {
    const auto index = static_cast<std::uint32_t>(gain.handle);
    parameters.push_back({.kind = module::ParameterKind::Image,
                          .size = 8,
                          .index = index,
                          .is_written = stores_beyond_parameters,
                          .image_dimensions = gain.dimensions});
    parameters.push_back({.kind = module::ParameterKind::Sampler, .size = 8, .index = index});
  }
  return copy;
}

} // namespace cuport::passes
