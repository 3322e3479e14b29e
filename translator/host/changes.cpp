#include "translator/host/changes.h"

#include <clang/Lex/Preprocessor.h>

namespace cuport::host {
namespace {

using clang::SourceLocation;

// One end of a change.
struct Edge {
  SourceLocation token;
  bool is_after = false;
};

unsigned length_at(const Reading& reading, SourceLocation token) {
  return clang::Lexer::MeasureTokenLength(reading.sources.getSpellingLoc(token), reading.sources,
                                          reading.preprocessor.getLangOpts());
}

bool lie_in_one_text(const clang::SourceManager& sources, SourceLocation a, SourceLocation b) {
  SourceLocation first, second;
  if (sources.isMacroArgExpansion(a, &first))
    return sources.isMacroArgExpansion(b, &second) && first == second;
  return sources.getFileID(a) == sources.getFileID(b);
}

// The edge of what a macro or a parameter expands to is the edge of its name too.
bool lift(const Reading& reading, Edge& edge, SourceLocation anchor) {
  const clang::SourceManager& sources = reading.sources;
  while (!lie_in_one_text(sources, anchor, edge.token)) {
    if (edge.token.isFileID()) return false;
    const SourceLocation end =
        edge.token.getLocWithOffset(static_cast<int>(length_at(reading, edge.token)));
    if (!(edge.is_after ? sources.isAtEndOfImmediateMacroExpansion(end, &edge.token)
                        : sources.isAtStartOfImmediateMacroExpansion(edge.token, &edge.token)))
      return false;
  }
  return true;
}

// A macro may quote its argument, or use it in two places that need different changes.
bool may_change_argument(const Reading& reading, const Rewrite& rewrite) {
  const clang::SourceManager& sources = reading.sources;
  const auto spelled = [&](std::size_t at) {
    return sources.getSpellingLoc(reading.tokens[at].getLocation());
  };
  const std::string text = reading.spelling(rewrite.anchor);
  const auto [first, last] = reading.expansion_of(rewrite.anchor);
  for (std::size_t at = first; at <= last; ++at) {
    if (at != rewrite.anchor && !rewrite.suits_every_use && spelled(at) == spelled(rewrite.anchor))
      return false;
    if (reading.tokens[at].is(clang::tok::string_literal) &&
        sources.isWrittenInScratchSpace(spelled(at)) &&
        reading.spelling(at).find(text) != std::string::npos)
      return false;
  }
  return true;
}

std::vector<Edge> edges_of(const Reading& reading, const Rewrite& rewrite) {
  using enum Change::Kind;
  std::vector<Edge> edges;
  for (const auto& [kind, tokens, text] : rewrite.changes) {
    edges.push_back({reading.tokens[tokens.first].getLocation(), kind == After || kind == Between});
    edges.push_back({reading.tokens[tokens.last].getLocation(), kind != Before && kind != Between});
  }
  return edges;
}

} // namespace

std::optional<std::vector<Span>> spans_as_written(const Reading& reading, const Rewrite& rewrite) {
  const clang::SourceManager& sources = reading.sources;
  SourceLocation anchor = reading.tokens[rewrite.anchor].getLocation();
  if (sources.isMacroArgExpansion(anchor) && !may_change_argument(reading, rewrite))
    return std::nullopt;
  std::vector<Edge> edges = edges_of(reading, rewrite);
  for (;; anchor = sources.getImmediateSpellingLoc(anchor)) {
    for (Edge& edge : edges)
      if (!lift(reading, edge, anchor)) return std::nullopt;
    if (!sources.isMacroArgExpansion(anchor)) break;
    for (Edge& edge : edges) edge.token = sources.getImmediateSpellingLoc(edge.token);
  }
  const clang::FileID file = sources.getFileID(sources.getSpellingLoc(anchor));
  if ((anchor.isMacroID() && !rewrite.suits_every_use) || !sources.getFileEntryRefForID(file))
    return std::nullopt;

  const auto offset_of = [&](const Edge& edge) {
    return sources.getFileOffset(sources.getSpellingLoc(edge.token)) +
           (edge.is_after ? length_at(reading, edge.token) : 0);
  };
  std::vector<Span> spans;
  for (std::size_t i = 0; i < edges.size(); i += 2)
    spans.push_back({file, offset_of(edges[i]), offset_of(edges[i + 1])});
  return spans;
}

} // namespace cuport::host
