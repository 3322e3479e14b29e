// A kernel of kernels/wgmma/ applied to one signature: which operands are packed, where the scratch
// holds what, and the launches. On floats it is the split method.
#pragma once

#include "libraries/blas/wgmma/config.h"

#include <map>

namespace cuport::blas {

class WgmmaPlan {
public:
  // Takes fewer slices than the config has, if k is too short for them.
  WgmmaPlan(const KernelConfig& config, const Signature& signature,
            const runtime::Capabilities& device);

  // These kernels cannot do without their scratch, so a plan may be over the signature's limit.
  std::size_t scratch_bytes() const { return scratch_bytes_; }
  // An operand that the whole batch shares counts once, and is packed once.
  bool is_within_limit(bool shares_a = false, bool shares_b = false) const;
  double estimate(const runtime::Capabilities& device) const; // In microseconds.
  const Program& program() const { return program_; }         // For a bare product.
  const Signature& signature() const { return signature_; }
  bool same_work(const WgmmaPlan& other) const;

  // The same kernels on a small product, which has edges and goes round all the stages.
  WgmmaPlan in_miniature(const runtime::Capabilities& device) const;

  // Builds what run() would.
  cl_kernel build(Queue& queue, const Problem& given);
  // With scratch of the caller's, whatever the limit.
  void enqueue(Queue& queue, const Problem& problem, cl_mem scratch);
  // Enqueues nothing and returns false if the scratch is over the limit or has no room, or if a
  // batch runs backward. Every queue that a plan runs on must be of one context.
  bool run(Queue& queue, const Problem& problem);

private:
  // kernels/wgmma/source.cl explains the fields.
  struct Source {
    cl_long offset, stride, ld;
    cl_long packed, packed_stride;
    cl_long scales;
    cl_int lines, is_across;
    cl_int groups, group_lines;

    bool is_packed() const { return groups > 0; }
  };
  // Of the scratch.
  struct Layout {
    Source a, b;
    Index bytes;
  };
  // What a build knows of the epilogue.
  struct Ending {
    Type output = Type::Float;
    int bias_type = -1;
    Activation activation = Activation::None;
    bool keeps_input = false, has_beta = false, is_wide = true;

    auto operator<=>(const Ending&) const = default;
  };

  bool is_split() const { return signature_.shape.type == Type::Float; }
  int tile_k() const { return 128 / size_of(signature_.shape.type); }
  int pack_loads() const { return pack_items_ / 64; }
  Index tiles() const { return Index{tiles_m_} * tiles_n_ * signature_.batch; }
  bool leaves_parts() const { return config_.slices > 1 && !is_split(); }
  Problem as_multiplied(const Problem& problem, cl_mem scratch) const;
  Layout lay_out(bool shares_a, bool shares_b) const;
  void plan_packing(Source& source, bool is_wide, const runtime::Capabilities& device);
  Program program_for(const Ending& ending) const;

  KernelConfig config_;
  Signature signature_;
  int part_k_ = 0, tiles_m_ = 0, tiles_n_ = 0, pack_items_ = 256;
  Index groups_ = 0, scratch_bytes_ = 0, counters_ = 0, parts_offset_ = 0;
  Source a_ = {}, b_ = {};
  Program program_;
  cl_kernel pack_ = nullptr, finish_ = nullptr;
  std::map<Ending, cl_kernel> multiply_;
};

// For each tile, the config that suits a call best, with the one that should be fastest first.
// There may be none.
std::vector<KernelConfig> wgmma_configs(const Signature& call, const runtime::Capabilities& device);

} // namespace cuport::blas
