// Builds nodes from libyaml's events.

#include <algorithm>
#include <charconv>
#include <optional>

#include <absl/cleanup/cleanup.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>
#include <yaml.h>

#include "base/text.h"
#include "flow/node.h"

namespace retake::yaml {
namespace {

constexpr size_t kMaxDepth = 32;

std::string Text(const yaml_char_t* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

bool IsNumber(absl::string_view text) {
  double number = 0;
  return absl::SimpleAtod(text, &number);
}

// The UTF-16 code unit of a "\uXXXX" at `at`, or zero.
unsigned EscapedUnit(absl::string_view json, size_t at) {
  unsigned unit = 0;
  if (at + 6 <= json.size() && json.substr(at, 2) == "\\u") std::from_chars(&json[at + 2], &json[at] + 6, unit, 16);
  return unit;
}

// JSON escapes an emoji as two surrogates, where YAML wants one code point.
std::string JoinSurrogates(absl::string_view json) {
  std::string joined;
  for (size_t at = 0; at < json.size();) {
    const unsigned high = EscapedUnit(json, at) - 0xD800;
    const unsigned low = high < 0x400 ? EscapedUnit(json, at + 6) - 0xDC00 : 0x400;
    const size_t length = low < 0x400 ? 12 : json[at] == '\\' ? 2 : 1;
    if (low < 0x400) {
      absl::StrAppendFormat(&joined, "\\U%08X", 0x10000 + (high << 10) + low);
    } else {
      absl::StrAppend(&joined, json.substr(at, length));
    }
    at += length;
  }
  return joined;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(const std::filesystem::path& file)
      : root_{.file = std::make_shared<const std::filesystem::path>(file)} {}

  Node At(size_t line) const { return {.file = root_.file, .line = static_cast<int>(line) + 1}; }
  Node TakeRoot() { return std::move(root_); }

  absl::Status Take(const yaml_event_t& event) {
    Node node = At(event.start_mark.line);
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return TakeScalar(event, std::move(node));
      case YAML_ALIAS_EVENT: {
        const auto anchor = anchors_.find(Text(event.data.alias.anchor));
        if (anchor == anchors_.end()) return node.Error("no such anchor (a value that begins with * needs quotes)");
        weight_ += Weight(anchor->second, open_.size());
        return Add(anchor->second, "");
      }
      case YAML_SEQUENCE_START_EVENT:
        node.kind = Node::Kind::kList;
        return Begin({std::move(node), Text(event.data.sequence_start.anchor)});
      case YAML_MAPPING_START_EVENT:
        node.kind = Node::Kind::kMap;
        return Begin({std::move(node), Text(event.data.mapping_start.anchor),
                      event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE});
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return End();
      default:
        return absl::OkStatus();
    }
  }

 private:
  // A list or a map whose end has not come.
  struct Open {
    Node node;
    std::string anchor;
    bool in_braces = false;
    std::optional<Node> key;
    std::vector<Node> merged;
    absl::flat_hash_set<std::string> keys;
  };

  absl::Status TakeScalar(const yaml_event_t& event, Node node) {
    const auto& scalar = event.data.scalar;
    if (absl::StartsWith(Text(scalar.tag), "!")) return node.Error("a value that begins with ! needs quotes");
    node.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool null = node.text.empty() || node.text == "~" || absl::EqualsIgnoreCase(node.text, "null");
    node.kind = null && scalar.plain_implicit != 0 ? Node::Kind::kNull : Node::Kind::kScalar;
    node.quoted = scalar.plain_implicit == 0;
    weight_ += node.text.size();
    return Add(std::move(node), Text(scalar.anchor));
  }

  absl::Status Begin(Open open) {
    if (open_.size() == kMaxDepth) return open.node.Error(absl::StrCat("nested more than ", kMaxDepth, " deep"));
    open_.push_back(std::move(open));
    return absl::OkStatus();
  }

  absl::Status End() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (Node& entry : done.merged) {
      if (done.keys.insert(entry.key).second) done.node.children.push_back(std::move(entry));
    }
    return Add(std::move(done.node), done.anchor);
  }

  absl::Status Add(Node node, const std::string& anchor) {
    weight_ += anchor.empty() ? sizeof(Node) : Weight(node, 0);
    if (weight_ > kMaxWeight) return node.Error(absl::StrCat("expands past the limit of ", FormatBytes(kMaxWeight)));
    if (!anchor.empty()) anchors_[anchor] = node;
    if (open_.empty()) {
      if (node.is_null()) return absl::OkStatus();
      if (!root_.is_null()) return node.Error("a second document begins here, and a file can hold only one");
      root_ = std::move(node);
    } else if (Open& parent = open_.back(); parent.node.is_list()) {
      parent.node.children.push_back(std::move(node));
    } else if (!parent.key) {
      if (node.is_list() || node.is_map()) return node.Error("a value that begins with { or [ needs quotes");
      parent.key = std::move(node);
    } else {
      const Node key = *std::exchange(parent.key, std::nullopt);
      node.key = key.text;
      node.line = key.line;
      return AddEntry(parent, std::move(node));
    }
    return absl::OkStatus();
  }

  static absl::Status AddEntry(Open& map, Node entry) {
    std::vector<Node>& entries = map.node.children;
    // To YAML, {at: 450,300} has a second key, 300.
    if (map.in_braces && entry.is_null() && IsNumber(entry.key) && !entries.empty() && entries.back().is_scalar()) {
      absl::StrAppend(&entries.back().text, ",", entry.key);
    } else if (entry.key == "<<") {
      for (const Node* other : entry.Items()) {
        if (!other->is_map()) return entry.Expected("a map to merge");
        map.merged.insert(map.merged.end(), other->children.begin(), other->children.end());
      }
    } else if (map.keys.insert(entry.key).second) {
      if (entry.is_list())
        std::ranges::for_each(entry.children, [&](Node& item) { item.key = entry.key.substr(0, 60); });
      entries.push_back(std::move(entry));
    } else {
      return entry.Error(
          absl::StrCat(Shorten(entry.key, 60), " is given twice (each step begins with its own \"- \")"));
    }
    return absl::OkStatus();
  }

  Node root_;
  std::vector<Open> open_;
  absl::flat_hash_map<std::string, Node> anchors_;
  size_t weight_ = 0;
};

absl::Status SyntaxError(const yaml_parser_t& parser, absl::string_view text, const TreeBuilder& builder) {
  const absl::string_view problem = parser.problem == nullptr ? "out of memory" : parser.problem;
  const auto line_at = [&](size_t offset) { return std::ranges::count(text.substr(0, offset), '\n'); };
  if (parser.error == YAML_READER_ERROR) {
    return builder.At(line_at(parser.problem_offset)).Error(absl::StrCat("not UTF-8 text: ", problem));
  }
  const absl::string_view context = absl::NullSafeStringView(parser.context);
  // A token that does not end is at fault where it begins.
  const bool in_token = parser.error == YAML_SCANNER_ERROR && absl::StrContains(context, "while scanning a") &&
                        !absl::StrContains(problem, "tab");
  const yaml_mark_t& mark = in_token ? parser.context_mark : parser.problem_mark;
  std::string message = absl::StrCat("not valid YAML: ", problem, context.empty() ? "" : " ", context);
  if (absl::StrContains(context, "flow") && parser.context_mark.line != mark.line) {
    absl::StrAppend(&message, " that begins on line ", parser.context_mark.line + 1);
  }
  if (absl::StrContains(context, "flow") && absl::StrContains(text, "${{"))
    message += " (inside { } or [ ], a ${{ variable }} needs quotes)";
  if (absl::StrContains(context, "next token")) message += " (indent with spaces, and quote a leading @, % or `)";
  if (const size_t at = text.find(":\u00A0"); at != absl::string_view::npos) {
    absl::StrAppend(&message, " (line ", line_at(at) + 1, " has a no-break space after its colon)");
  }
  return builder.At(mark.line).Error(message);
}

}  // namespace

size_t Weight(const Node& node, size_t depth) {
  size_t weight = depth > 2 * kMaxDepth ? kMaxWeight : sizeof(Node) + node.key.size() + node.text.size();
  for (const Node& child : node.children) weight += Weight(child, depth + 1);
  return weight;
}

absl::StatusOr<Node> Parse(absl::string_view text, const std::filesystem::path& file) {
  std::string json;
  if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(absl::StripPrefix(text, "\uFEFF")), "{")) {
    json = JoinSurrogates(text);
    text = json;
  }
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) return absl::ResourceExhaustedError("out of memory");
  const absl::Cleanup delete_parser = [&] { yaml_parser_delete(&parser); };
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(text.empty() ? "" : text.data()),
                               text.size());

  TreeBuilder builder(file);
  for (;;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) return SyntaxError(parser, text, builder);
    const absl::Cleanup delete_event = [&] { yaml_event_delete(&event); };
    if (event.type == YAML_STREAM_END_EVENT) return builder.TakeRoot();
    RETURN_IF_ERROR(builder.Take(event));
  }
}

}  // namespace retake::yaml
