#include "translator/passes/sync/forms.h"

#include "translator/ir/walk.h"
#include "translator/passes/numerics/divisions.h"
#include "translator/passes/numerics/products.h"
#include "translator/passes/ptx/choose_native.h"
#include "translator/passes/ptx/matrix_units.h"
#include "translator/passes/sync/active_flag.h"
#include "translator/passes/sync/cpu_drivers.h"
#include "translator/passes/sync/divergence.h"
#include "translator/passes/sync/exits.h"
#include "translator/passes/sync/guards.h"
#include "translator/passes/sync/inline_syncs.h"
#include "translator/passes/sync/intrinsics.h"
#include "translator/passes/sync/lockstep.h"
#include "translator/passes/sync/resumable.h"
#include "translator/passes/sync/waves/whole_warps.h"
#include "translator/passes/waits/waits.h"

namespace cuport::passes {
namespace {

using module::Lowering;
using module::Target;

class FormMaker {
public:
  FormMaker(ir::Program& program, ir::Function* kernel, const inspect::PassRunner& runner)
      : program_(program), kernel_(kernel), runner_(runner) {}

  std::vector<LoweredForm> make(Lowering least, bool lanes_run_in_step) {
    if (ir::reaches(kernel_,
                    [](const ir::Expr& expr) { return expr.is(ir::BuiltinId::NvidiaOnly); })) {
      add_nvidia();
      return std::move(forms_);
    }
    ir::Function* stepped = ir::clone_tree(program_, kernel_);
    runner_.run("native-ptx", stepped, [&] { choose_native(program_, stepped, false); });
    runner_.run("yields", stepped, [&] { yield_in_waiting_loops(stepped); });
    runner_.run("volatile-lockstep", stepped, [&] { keep_volatile_in_step(program_, stepped); });
    ir::Function* as_declared = ir::clone_tree(program_, stepped);
    bool has_hazards = false;
    if (lanes_run_in_step)
      runner_.run("hazard-lockstep", stepped,
                  [&] { has_hazards = keep_hazards_in_step(program_, stepped); });
    const bool differs_on_nvidia =
        has_native_ptx(kernel_) || has_rival_products(kernel_) ||
        ir::reaches(kernel_, [](const ir::Expr& expr) { return expr.is(ir::Intrinsic::Exit); });
    if (!ir::reaches(stepped, ir::is_sync)) {
      if (differs_on_nvidia) add_nvidia();
      add(Target::Portable, Lowering::AsWritten, "", stepped);
      return std::move(forms_);
    }
    ir::Function* whole = in_one_body(stepped);
    const Divergence divergence = find_divergence(*whole);
    const std::string& why = divergence.reason;
    const bool has_warps = ir::any_expr(whole->body, ir::is_warp_sync);
    if (differs_on_nvidia || !why.empty()) add_nvidia();

    const bool is_uniform = divergence.statements.empty() && divergence.obstacle.empty();
    ir::Function* flagged = stepped;
    if (divergence.obstacle.empty()) {
      if (!is_uniform) flagged = flag(whole, divergence, false);
      if (divergence.orders_exits) add_for_whole_warps(whole, divergence);
      if (!why.empty())
        add(Target::Amd, divergence.orders_exits ? Lowering::ActiveFlag : Lowering::NativeWarps,
            why, divergence.orders_exits ? flagged : stepped);
      if (has_warps) add(Target::SubGroups, Lowering::NativeWarps, why, flagged);
    } else if (has_hazards && suits_any_wavefront(find_divergence(*in_one_body(as_declared)))) {
      // Wavefronts run in step, so the meetings that stand in the flag's way need none.
      add(Target::Amd, Lowering::NativeWarps, why, stepped);
    } else {
      add_for_whole_warps(whole, divergence);
    }

    const bool insists = least == Lowering::ActiveFlag;
    if (!divergence.obstacle.empty())
      add(Target::Portable, Lowering::Resumable, divergence.obstacle, resumable(whole));
    else if (least == Lowering::Resumable || (insists && divergence.syncs_in_switch))
      add(Target::Portable, Lowering::Resumable, "asked for", resumable(whole));
    else if (insists && is_uniform)
      add(Target::Portable, Lowering::ActiveFlag, "asked for", flag(whole, divergence, true));
    else
      add(Target::Portable, why.empty() ? Lowering::AsWritten : Lowering::ActiveFlag, why, flagged);
    return std::move(forms_);
  }

private:
  void add_nvidia() {
    ir::Function* native = ir::clone_tree(program_, kernel_);
    runner_.run("native-ptx", native, [&] { choose_native(program_, native, true); });
    runner_.run("products", native, [&] { hide_rival_products(native); });
    add(Target::Nvidia,
        ir::reaches(kernel_, ir::is_warp_sync) ? Lowering::NativeWarps : Lowering::AsWritten, "",
        native);
  }

  ir::Function* in_one_body(ir::Function* kernel) {
    ir::Function* whole = ir::clone_tree(program_, kernel);
    runner_.run("inline-syncs", whole, [&] { inline_syncs(program_, whole); });
    runner_.run("exits", whole, [&] { lower_exits(program_, whole); });
    return whole;
  }

  void add_for_whole_warps(ir::Function* whole, const Divergence& divergence) {
    const module::WarpNeed need = find_warp_need(*whole, divergence);
    if (need == module::WarpNeed::None) return;
    ir::Function* marked = ir::clone_tree(program_, whole);
    runner_.run("wave-branches", marked, [&] { mark_wave_branches(*marked, need); });
    add(Target::Amd, Lowering::NativeWarps, divergence.reason + ", but " + describe(need), marked);
    forms_.back().form.warp_need = need;
  }

  ir::Function* flag(ir::Function* whole, const Divergence& divergence, bool throughout) {
    return runner_.copy("active-flag", whole,
                        [&] { return with_active_flag(program_, *whole, divergence, throughout); });
  }

  ir::Function* resumable(ir::Function* whole) {
    return runner_.copy("resumable", whole, [&] { return make_resumable(program_, *whole); });
  }

  void add(Target target, Lowering lowering, const std::string& reason, ir::Function* source) {
    ir::Function* function = ir::clone_tree(program_, source);
    std::vector<std::string> processors;
    runner_.run("matrix-units", function, [&] {
      processors =
          choose_matrix_units(function, target == Target::Amd && lowering == Lowering::NativeWarps);
    });
    if (target != Target::Nvidia)
      runner_.run("exits", function, [&] { lower_exits(program_, function); });
    const bool synchronizes = lowering != Lowering::AsWritten || ir::reaches(function, ir::is_sync);
    if (synchronizes)
      runner_.run("cpu-drivers", function, [&] { guard_against_cpu_drivers(function, target); });
    else if (target == Target::Portable)
      runner_.run("guards", function, [&] { keep_guards(function); });
    // After the analyses, which understand the operators, and while threadIdx has its bounds.
    if (target != Target::Nvidia)
      runner_.run("divisions", function, [&] { guard_divisions(program_, function); });
    runner_.run("sync", function, [&] { lower_intrinsics(program_, function, target); });
    const bool flat = target == Target::SubGroups;
    forms_.push_back({{.target = target,
                       .lowering = lowering,
                       .reason = reason,
                       .needs_block_size = flat,
                       .flat = flat,
                       .matrix_architecture = matrix_architecture(kernel_),
                       .matrix_processors = std::move(processors)},
                      function,
                      synchronizes});
  }

  ir::Program& program_;
  ir::Function* kernel_;
  const inspect::PassRunner& runner_;
  std::vector<LoweredForm> forms_;
};

} // namespace

std::vector<LoweredForm> lower_to_forms(ir::Program& program, ir::Function* kernel, Lowering least,
                                        bool lanes_run_in_step, const inspect::PassRunner& runner) {
  return FormMaker(program, kernel, runner).make(least, lanes_run_in_step);
}

} // namespace cuport::passes
