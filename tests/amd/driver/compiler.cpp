#include "tests/amd/driver/compiler.h"

#include "tests/amd/driver/device.h"

#include <amd_comgr/amd_comgr.h>
#include <atomic>
#include <fstream>
#include <iterator>
#include <sstream>
#include <unistd.h>

namespace gfx {
namespace {

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

amd_comgr_data_t make_data(amd_comgr_data_kind_t kind, const std::string& bytes) {
  amd_comgr_data_t data;
  amd_comgr_create_data(kind, &data);
  amd_comgr_set_data(data, bytes.size(), bytes.data());
  amd_comgr_set_data_name(data, "source.cl");
  return data;
}

std::string first_of(amd_comgr_data_set_t set, amd_comgr_data_kind_t kind) {
  amd_comgr_data_t data;
  if (amd_comgr_action_data_get_data(set, kind, 0, &data)) return "";
  size_t size = 0;
  amd_comgr_get_data(data, &size, nullptr);
  std::string bytes(size, 0);
  amd_comgr_get_data(data, &size, bytes.data());
  amd_comgr_release_data(data);
  return bytes;
}

// Replaces the files with what the step makes of them.
bool run_step(amd_comgr_action_kind_t step, const std::string& options,
              amd_comgr_data_set_t& files) {
  amd_comgr_action_info_t info;
  amd_comgr_create_action_info(&info);
  amd_comgr_action_info_set_isa_name(info, ("amdgcn-amd-amdhsa--" + target_name()).c_str());
  amd_comgr_action_info_set_logging(info, true);
  amd_comgr_action_info_set_language(info, options.find("CL2.0") != std::string::npos
                                               ? AMD_COMGR_LANGUAGE_OPENCL_2_0
                                               : AMD_COMGR_LANGUAGE_OPENCL_1_2);
  const std::vector<std::string> words = words_of(options);
  std::vector<const char*> list;
  for (const std::string& word : words) list.push_back(word.c_str());
  amd_comgr_action_info_set_option_list(info, list.data(), list.size());
  amd_comgr_data_set_t results;
  amd_comgr_create_data_set(&results);
  const bool failed = amd_comgr_do_action(step, info, files, results);
  amd_comgr_destroy_action_info(info);
  amd_comgr_destroy_data_set(files);
  files = results;
  return !failed;
}

// The built-ins come from Clang's header, since the precompiled one in conda-forge's comgr cannot
// be used with a macro.
std::string front_end_options() {
  std::string offered = settings().doubles ? "+cl_khr_fp64" : "-cl_khr_fp64,-__opencl_c_fp64";
  for (const std::string& extension : words_of(extensions())) offered += ",+" + extension;
  return " -D__OPENCL_VERSION__=200 -Xclang -cl-ext=" + offered +
         " -mllvm -amdgpu-prelink -Xclang -finclude-default-header -Xclang "
         "-fdeclare-opencl-builtins -isystem " CLANG_INCLUDE;
}

void dump(const std::string& source, const std::string& options, const std::string& code_object) {
  static std::atomic<int> count;
  const std::string path =
      settings().dump_folder + '/' + std::to_string(getpid()) + '-' + std::to_string(count++);
  std::ofstream(path + ".cl") << "// " << options << '\n' << source;
  std::ofstream(path + ".hsaco") << code_object;
}

using Node = amd_comgr_metadata_node_t;

std::string text_of(Node node) {
  size_t size = 0;
  amd_comgr_get_metadata_string(node, &size, nullptr);
  std::string text(size, 0);
  amd_comgr_get_metadata_string(node, &size, text.data());
  return text.c_str();
}

std::string text_at(Node map, const char* key) {
  Node value;
  return amd_comgr_metadata_lookup(map, key, &value) ? "" : text_of(value);
}

u64 number_at(Node map, const char* key) { return std::atol(text_at(map, key).c_str()); }

std::vector<Node> list_at(Node map, const char* key) {
  Node list;
  size_t count = 0;
  if (!amd_comgr_metadata_lookup(map, key, &list)) amd_comgr_get_metadata_list_size(list, &count);
  std::vector<Node> items(count);
  for (size_t k = 0; k < count; ++k) amd_comgr_index_list_metadata(list, k, &items[k]);
  return items;
}

Signature signature_of(Node kernel) {
  Signature signature{.name = text_at(kernel, ".name"),
                      .symbol = text_at(kernel, ".symbol"),
                      .argument_bytes = number_at(kernel, ".kernarg_segment_size"),
                      .largest_group = number_at(kernel, ".max_flat_workgroup_size")};
  int axis = 0;
  for (const Node size : list_at(kernel, ".reqd_workgroup_size"))
    signature.required_shape[axis++] = std::stoul(text_of(size));
  for (const Node each : list_at(kernel, ".args"))
    signature.parameters.push_back({text_at(each, ".value_kind"), number_at(each, ".offset"),
                                    number_at(each, ".size"), number_at(each, ".pointee_align")});
  return signature;
}

} // namespace

std::optional<std::string> compile(const std::string& source, const std::string& options,
                                   std::string& log) {
  const std::string common = "-O3 -cl-kernel-arg-info " + options +
                             (settings().cdna ? " -mcumode -mwavefrontsize64" : "") +
                             " -mcode-object-version=5";
  const std::pair<amd_comgr_action_kind_t, std::string> steps[] = {
      {AMD_COMGR_ACTION_COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC, common + front_end_options()},
      {AMD_COMGR_ACTION_CODEGEN_BC_TO_RELOCATABLE, common + " -mllvm -amdgpu-internalize-symbols"},
      {AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE, ""}};
  amd_comgr_data_set_t files;
  amd_comgr_create_data_set(&files);
  amd_comgr_data_set_add(files, make_data(AMD_COMGR_DATA_KIND_SOURCE, source));
  bool built = true;
  for (const auto& [step, its_options] : steps) {
    built = run_step(step, its_options, files);
    log += first_of(files, AMD_COMGR_DATA_KIND_LOG);
    if (!built) break;
  }
  const std::string code_object = first_of(files, AMD_COMGR_DATA_KIND_EXECUTABLE);
  amd_comgr_destroy_data_set(files);
  if (!settings().dump_folder.empty()) dump(source, options, code_object);
  return built ? std::optional(code_object) : std::nullopt;
}

std::vector<Signature> signatures_in(const std::string& code_object) {
  Node notes;
  amd_comgr_get_data_metadata(make_data(AMD_COMGR_DATA_KIND_EXECUTABLE, code_object), &notes);
  std::vector<Signature> signatures;
  for (const Node kernel : list_at(notes, "amdhsa.kernels"))
    signatures.push_back(signature_of(kernel));
  return signatures;
}

} // namespace gfx
