#include "translator/host/edit_files.h"

#include "translator/frontend/dialect_text.h"
#include "translator/host/expanded_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cuport::host {
namespace {

using Kind = Change::Kind;

struct TextEdit {
  Span span;
  Kind kind = Kind::Replace;
  std::size_t rewrite = 0;
  std::string text;
  const Reading::Directive* directive = nullptr; // If set, this only notes where that ends up.

  // Of insertions at one place, the inner code's lie nearer to it.
  auto order() const {
    return std::tuple(span.begin, std::min(kind, Kind::Replace),
                      kind == Kind::After ? ~rewrite : rewrite);
  }
};

// What must stay of text that is removed: directives that matter to the text after it.
std::string remains_of(llvm::StringRef text, bool keeps_lines) {
  if (!text.contains('#')) return std::string(keeps_lines ? text.count('\n') : 0, '\n');
  const std::string code = frontend::code_alone(text.str());
  std::string lines;
  bool is_needed = false, continues = false;
  int depth = 0;
  for (llvm::StringRef line : llvm::split(code, '\n')) {
    const llvm::StringRef written = text.substr(line.data() - code.data(), line.size());
    llvm::StringRef word = line.ltrim();
    word = word.consume_front("#") ? word.ltrim().take_while(llvm::isAlpha) : "";
    const bool is_conditional = word.starts_with("if") || word.starts_with("el") || word == "endif";
    const bool lasts = word == "define" || word == "undef" || word == "line" ||
                       (word == "pragma" && line.contains("_macro"));
    is_needed |= lasts || (is_conditional && !word.starts_with("if") && depth == 0);
    depth += (word.starts_with("if") ? 1 : 0) - (word == "endif" ? 1 : 0);
    const bool stays = continues || is_conditional || lasts;
    continues = stays && written.rtrim().ends_with("\\");
    if (stays) lines += continues ? written : written.take_front(line.rtrim().size());
    lines += '\n';
  }
  lines.pop_back();
  return is_needed || depth != 0 ? lines : std::string(keeps_lines ? text.count('\n') : 0, '\n');
}

class Editor {
public:
  Editor(const Reading& reading, const std::vector<Rewrite>& rewrites, bool keeps_lines)
      : reading_(reading), sources_(reading.sources), rewrites_(rewrites),
        keeps_lines_(keeps_lines), text_(reading, choose_expansions()) {
    for (std::size_t i = 0; i < rewrites.size(); ++i) add_edits(i);
  }

  void write(HostSide& side) {
    choose_files();
    for (const Reading::Directive& directive : reading_.directives) {
      side.headers.push_back(directive.path);
      const auto [file, begin] = sources_.getDecomposedLoc(directive.begin);
      if (!sources_.getFileEntryRefForID(file))
        side.forced.push_back(include_of(directive, 0, 0));
      else if (numbers_.contains(file))
        edits_[file].push_back(
            {.span = text_.moved({file, begin, sources_.getFileOffset(directive.end)}),
             .rewrite = rewrites_.size(),
             .directive = &directive});
    }
    side.files.resize(numbers_.size());
    for (const auto& [id, number] : numbers_) {
      HostFile& file = side.files[number];
      file.path = sources_.getFileEntryRefForID(id)->getName();
      file.is_system = is_system(id);
      std::vector<TextEdit>& edits = edits_[id];
      move_cut_text(edits);
      apply(edits, {id, 0, text_.text(id).size()}, file);
    }
  }

private:
  // The first token of each use of a macro that the rewrite has an end in.
  std::set<std::size_t> expansions_under(const Rewrite& rewrite) const {
    std::set<std::size_t> found;
    for (const Change& change : rewrite.changes)
      for (const std::size_t token : {change.tokens.first, change.tokens.last})
        if (reading_.tokens[token].getLocation().isMacroID())
          found.insert(reading_.expansion_of(token).first);
    return found;
  }

  // To expand one use of a macro takes the text from under the other rewrites in it.
  std::set<std::size_t> choose_expansions() {
    std::set<std::size_t> chosen;
    std::vector<std::set<std::size_t>> needs;
    for (const Rewrite& rewrite : rewrites_) {
      spans_.push_back(spans_as_written(reading_, rewrite));
      const std::set<std::size_t>& own = needs.emplace_back(expansions_under(rewrite));
      is_expanded_.push_back(!spans_.back() && (!rewrite.is_optional || own.empty()));
      if (is_expanded_.back()) chosen.insert(own.begin(), own.end());
    }
    for (bool has_grown = true; std::exchange(has_grown, false);)
      for (std::size_t i = 0; i < rewrites_.size(); ++i)
        if (!is_expanded_[i] &&
            llvm::any_of(needs[i], [&](std::size_t first) { return chosen.contains(first); })) {
          is_expanded_[i] = has_grown = true;
          chosen.insert(needs[i].begin(), needs[i].end());
        }
    return chosen;
  }

  Span expanded_span(const Change& change) const {
    const Span first = text_.span_of(change.tokens.first), last = text_.span_of(change.tokens.last);
    if (first.file != last.file)
      throw Obstacle(reading_.tokens[change.tokens.first].getLocation(),
                     "this begins in one file and ends in another; put all of it in one");
    return {first.file,
            change.kind == Kind::After || change.kind == Kind::Between ? first.end : first.begin,
            change.kind == Kind::Before || change.kind == Kind::Between ? last.begin : last.end};
  }

  void add_edits(std::size_t number) {
    if (!is_expanded_[number] && !spans_[number]) return;
    for (const auto& [i, change] : llvm::enumerate(rewrites_[number].changes)) {
      const Span span =
          is_expanded_[number] ? expanded_span(change) : text_.moved((*spans_[number])[i]);
      // Each use of a macro asks for the same.
      if (i == 0 && !made_.emplace(span.file, span.begin, span.end, change.text).second) return;
      const llvm::StringRef old = text_.text(span.file).slice(span.begin, span.end);
      const std::string remains = change.kind == Kind::Cut ? "" : remains_of(old, keeps_lines_);
      edits_[span.file].push_back({span, change.kind, number, change.text + remains});
    }
  }

  bool is_system(clang::FileID file) const {
    return sources_.isInSystemHeader(sources_.getLocForStartOfFile(file));
  }

  void choose_files() {
    const auto choose = [&](clang::FileID file) {
      return sources_.getFileEntryRefForID(file) &&
             numbers_.try_emplace(file, numbers_.size()).second;
    };
    choose(sources_.getMainFileID());
    for (const Reading::Directive& directive : reading_.directives)
      if (directive.target.isValid() &&
          (!is_system(directive.target) || edits_.contains(directive.target)))
        choose(directive.target);
    for (bool has_grown = true; std::exchange(has_grown, false);)
      for (const Reading::Directive& directive : llvm::reverse(reading_.directives))
        if (numbers_.contains(directive.target) && choose(sources_.getFileID(directive.begin)))
          has_grown = true;
  }

  Include include_of(const Reading::Directive& directive, std::size_t offset,
                     std::size_t length) const {
    const auto found = numbers_.find(directive.target);
    return {offset, length, found != numbers_.end() ? std::optional(found->second) : std::nullopt,
            directive.path, directive.is_searched};
  }

  // The text takes its own edits along.
  void move_cut_text(std::vector<TextEdit>& edits) const {
    for (std::size_t i = edits.size(); i-- > 0;) {
      if (edits[i].kind != Kind::Cut) continue;
      const TextEdit cut = edits[i];
      const auto inner = std::stable_partition(edits.begin(), edits.end(), [&](const auto& edit) {
        return edit.rewrite <= cut.rewrite || edit.span.begin < cut.span.begin ||
               edit.span.end > cut.span.end;
      });
      std::vector<TextEdit> own(inner, edits.end());
      edits.erase(inner, edits.end());
      HostFile moved;
      apply(own, cut.span, moved);
      std::ranges::find(edits.begin() + static_cast<std::ptrdiff_t>(i), edits.end(), Kind::Paste,
                        &TextEdit::kind)
          ->text += moved.text;
    }
  }

  void apply(std::vector<TextEdit>& edits, Span whole, HostFile& file) const {
    std::ranges::stable_sort(edits, {}, &TextEdit::order);
    const llvm::StringRef text = text_.text(whole.file);
    // A byte order mark is allowed only at the very start.
    std::size_t done = whole.begin == 0 && text.starts_with("\xEF\xBB\xBF") ? 3 : whole.begin;
    for (const TextEdit& edit : edits) {
      if (edit.span.begin < done) continue; // It lies in what has been removed.
      file.text += text.slice(done, edit.span.begin);
      done = edit.span.end;
      const llvm::StringRef old = text.slice(edit.span.begin, done);
      if (edit.directive)
        file.includes.push_back(include_of(*edit.directive, file.text.size(), old.size()));
      file.text += edit.directive ? old : llvm::StringRef(edit.text);
    }
    file.text += text.slice(done, whole.end);
  }

  const Reading& reading_;
  const clang::SourceManager& sources_;
  const std::vector<Rewrite>& rewrites_;
  const bool keeps_lines_;
  std::vector<std::optional<std::vector<Span>>> spans_; // These two have one for each rewrite.
  std::vector<bool> is_expanded_;
  const ExpandedText text_;
  std::set<std::tuple<clang::FileID, std::size_t, std::size_t, std::string>> made_;
  std::map<clang::FileID, std::vector<TextEdit>> edits_;
  std::map<clang::FileID, std::size_t> numbers_; // In HostSide::files.
};

} // namespace

void edit_files(const Reading& reading, const std::vector<Rewrite>& rewrites, bool keeps_lines,
                HostSide& side) {
  Editor(reading, rewrites, keeps_lines).write(side);
}

} // namespace cuport::host
